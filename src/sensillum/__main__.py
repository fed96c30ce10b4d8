"""``python -m sensillum``."""

from sensillum.pipeline.cli import main

main(prog_name="sensillum")
