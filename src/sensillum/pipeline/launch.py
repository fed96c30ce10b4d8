"""Start a job: ``python -m sensillum.pipeline.launch --recipe JSON ...``.

Searching the libraries for garbage as they load, and again at exit, would take a third of a short
job's time. The collector is turned on again once the script's imports are done.
"""

import atexit
import gc
import sys

from sensillum.pipeline.warm import address, hand_over

if __name__ == "__main__":
    arguments = sys.argv[1:]
    if warm := address():
        sys.exit(hand_over(warm, arguments))
    gc.disable()
    atexit.register(gc.freeze)
    from sensillum.pipeline.execution import execute

    sys.exit(execute(arguments))
