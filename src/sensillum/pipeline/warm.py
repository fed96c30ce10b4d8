"""A process that has the libraries loaded, and forks a copy of itself for each local job.

Loading them takes longer than most jobs. The rule's own process, which Snakemake watches, only
hands over its arguments, environment and terminal, and passes on the exit status.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import socket
import struct
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import NoReturn

from sensillum.pipeline.locations import SCRIPTS

# Holds the process's address and, after a space, the Python environment that it runs in.
ADDRESS_VARIABLE = "SENSILLUM_WARM"
# What scripts load only on first use.
_LIBRARIES = ("netCDF4", "sensillum.pipeline.execution")
_FOR_FIGURES = (
    "matplotlib.backends.backend_agg",
    "matplotlib.backends.backend_pdf",
    "fontTools.subset",
)


def address() -> str | None:
    """Return where the process listens, unless there is none or a job has its own environment."""
    name, _, prefix = os.environ.get(ADDRESS_VARIABLE, "").partition(" ")
    return f"\0{name}" if prefix == sys.prefix else None


def hand_over(address: str, arguments: list[str]) -> int:
    """Have a job run by the warm process, and return its exit status."""
    step = json.loads(arguments[arguments.index("--recipe") + 1])["step"]
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        terminal = [sys.stdout.fileno(), sys.stderr.fileno()]
        socket.send_fds(connection, [b"."], terminal)
        connection.sendall(json.dumps([step, arguments, dict(os.environ)]).encode() + b"\n")
        # A job that is killed sends nothing.
        return int(connection.recv(8) or 128 + 9)


def _serve(listener: socket.socket) -> None:
    job = _Job()
    while True:
        connection, _ = listener.accept()
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        with connection:
            if not _is_this_users(connection):
                continue
            _, terminal, *_ = socket.recv_fds(connection, 1, 2)
            with connection.makefile("rb") as stream:
                request = stream.readline()
            # A launcher that was killed has sent less than a line.
            if request.endswith(b"\n"):
                step, arguments, environment = json.loads(request)
                _load_for(step)
                if os.fork() == 0:
                    os.environ.update(environment)
                    job.run(connection, terminal, arguments)
            for descriptor in terminal:
                os.close(descriptor)


def _is_this_users(connection: socket.socket) -> bool:
    peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII"))
    return bool(struct.unpack("iII", peer)[1] == os.geteuid())


class _Job:
    """A job leaves by Python's own exit, which ends any workers that a user's code has started."""

    def __init__(self) -> None:
        self._launcher: socket.socket | None = None
        self._status = 1
        # Registered before any library's handler, and so run after them all.
        atexit.register(self._report)

    def run(self, launcher: socket.socket, terminal: list[int], arguments: list[str]) -> NoReturn:
        for theirs, ours in zip(terminal, (sys.stdout, sys.stderr), strict=True):
            os.dup2(theirs, ours.fileno())
        self._launcher = launcher.dup()
        _end_with(self._launcher.fileno())
        self._status = import_module("sensillum.pipeline.execution").execute(arguments)
        sys.exit(self._status)

    def _report(self) -> None:
        sys.stdout.flush()
        if self._launcher:
            self._launcher.sendall(str(self._status).encode())
        # All that is left is to unload the libraries, which is slow.
        os._exit(self._status)


@cache
def _load_for(step: str) -> None:
    """Import what a script needs, for this job and later ones. The job reports any failure."""
    with suppress(Exception):
        for name in _LIBRARIES:
            import_module(name)
        runpy.run_path(str(SCRIPTS / f"{step}.py"))
        for name in _FOR_FIGURES if "matplotlib" in sys.modules else ():
            import_module(name)
        if "numba" in sys.modules:
            import_module("numba.core.registry").cpu_target.target_context.refresh()
    gc.freeze()


def _end_with(descriptor: int) -> None:
    """End this process as soon as the other end of a pipe or socket closes."""

    def wait() -> None:
        os.read(descriptor, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


if __name__ == "__main__":
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _end_with(sys.stdin.fileno())
    _serve(socket.socket(fileno=int(sys.argv[1])))
