name: sensillum
channels:
  - conda-forge
dependencies:
  # The newest Python may have no wheels for the pinned packages.
  - python =3.11
  - pip
  - pip:
      - --constraint pins.txt
      - ..
