name: sensillum
channels:
  - conda-forge
dependencies:
  - python >=3.11
  - pip
  - pip:
      - --constraint pins.txt
      - ..
