"""Start a script: ``python -m sensillum.pipeline.launch SCRIPT [ARGUMENT ...]``.

Searching the libraries for garbage as they load, and again at exit, would take a third of a short
job's time. `job.run` turns the collector on again once the script's imports are done.
"""

import atexit
import gc
import runpy
import sys

if __name__ == "__main__":
    gc.disable()
    atexit.register(gc.freeze)
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
