"""A process that has the libraries loaded, and forks a copy of itself for each local job.

Loading them takes longer than most jobs. The rule's own process, which Snakemake watches, only
hands over its arguments, environment and terminal, and passes on the exit status.
"""

import gc
import json
import os
import runpy
import signal
import socket
import socketserver
import struct
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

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


class _Job(socketserver.BaseRequestHandler):
    server: "_Server"

    def handle(self) -> None:
        from sensillum.pipeline.execution import execute

        for theirs, ours in zip(self.server.terminal, (sys.stdout, sys.stderr), strict=True):
            os.dup2(theirs, ours.fileno())
        os.environ.update(self.server.environment)
        _end_with(self.request.fileno())
        status = execute(self.server.arguments)
        sys.stdout.flush()
        self.request.sendall(str(status).encode())


class _Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    request_queue_size = max_children = 1024

    def verify_request(self, request: Any, client_address: object) -> bool:
        """Admit only this user's jobs."""
        peer = request.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII"))
        return bool(struct.unpack("iII", peer)[1] == os.geteuid())

    def process_request(self, request: Any, client_address: Any) -> None:
        _, self.terminal, *_ = socket.recv_fds(request, 1, 2)
        try:
            with request.makefile("rb") as words:
                step, self.arguments, self.environment = json.loads(words.readline())
            _load_for(step)
            super().process_request(request, client_address)
        finally:
            for descriptor in self.terminal:
                os.close(descriptor)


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
    server = _Server("", _Job, bind_and_activate=False)
    server.socket = socket.socket(fileno=int(sys.argv[1]))
    _end_with(sys.stdin.fileno())
    server.serve_forever()
