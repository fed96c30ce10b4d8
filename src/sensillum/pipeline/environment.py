"""What every job of a run inherits: environment variables, and the warm process."""

import atexit
import os
import socket
import subprocess
import sys
from pathlib import Path

from sensillum.pipeline.locations import PACKAGE
from sensillum.pipeline.warm import ADDRESS_VARIABLE


def set_environment() -> None:
    # Jobs then find this interpreter, whatever its path holds.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # A cluster's job inherits the address, and must stay in the place that it was given.
    os.environ.pop(ADDRESS_VARIABLE, None)
    # Network file systems often refuse HDF5's locks, and no file here has two writers.
    os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")
    # Threads that spin while they wait slow the solver many times over on a busy machine.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    if not os.access(PACKAGE, os.W_OK):
        os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(".snakemake/numba").absolute()))


def start_warm_process() -> None:
    """Start the process that runs local jobs. It ends when this one does, however that comes."""
    if sys.platform != "linux":
        # The system libraries of macOS do not survive a fork.
        return
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    with socket.socket(socket.AF_UNIX) as listener:
        # The system chooses a name, which begins with a zero byte and leaves no file behind.
        listener.bind("")
        os.environ[ADDRESS_VARIABLE] = f"{listener.getsockname()[1:].decode()} {sys.prefix}"
        listener.listen(1024)
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "sensillum.pipeline.warm", str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | one_thread,
        )
    atexit.register(process.communicate)
