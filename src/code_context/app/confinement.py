"""A child process with limits, without the App's secrets, that cannot outlive its worker. Both ends are here."""

import ctypes
import os
import resource
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from tempfile import TemporaryFile

import msgspec
from msgspec import Struct

from code_context.settings import PREFIX

_PULSE_SECONDS = 0.1
_STDERR_BYTES = 4_000
_SECRETS = ("APP_PRIVATE_KEY", "WEBHOOK_SECRET", "DATABASE_URL", "GITHUB_TOKEN", "GH_TOKEN", "PGPASSWORD")
_PR_SET_DUMPABLE = 4


class Bounds(Struct, frozen=True):
    seconds: float
    memory_bytes: int
    file_bytes: int
    silence_seconds: float  # The child ends itself after this long without a pulse from its worker.


class OutOfTime(Exception):
    pass


class Interrupted(Exception):
    pass


def hide_own_memory() -> None:
    """Keep a child, which runs as the same user, from reading this process's key through /proc."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)


def run_confined(command: Sequence[str], message: bytes, bounds: Bounds, wanted: Callable[[], bool]) -> tuple[int, str]:
    """Run a program that starts by calling `confine`. Returns its exit status and the end of its standard error.

    `message` is one line. The program's standard output joins our log.
    """
    deadline = time.monotonic() + bounds.seconds
    variables = _without_secrets(os.environ)
    with (
        TemporaryFile() as errors,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=2, stderr=errors, bufsize=0, env=variables, process_group=0
        ) as child,
    ):
        assert child.stdin
        try:
            with suppress(BrokenPipeError):
                child.stdin.write(msgspec.json.encode(bounds) + b"\n" + message + b"\n")
            os.set_blocking(child.stdin.fileno(), False)
            while child.poll() is None:
                if not wanted():
                    raise Interrupted
                if time.monotonic() > deadline:
                    raise OutOfTime
                with suppress(BrokenPipeError):
                    child.stdin.write(b".")
                time.sleep(_PULSE_SECONDS)
        finally:
            _end_group(child)
        errors.seek(max(0, errors.tell() - _STDERR_BYTES))
        return child.returncode, errors.read().decode(errors="replace")


def _end_group(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()
    # As process 1 of a container we inherit what the child had started, and each would stay a zombie.
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-child.pid, 0)


def _without_secrets(environ: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environ.items() if name.removeprefix(PREFIX) not in _SECRETS}


def confine() -> bytes:
    """Apply the worker's bounds to this process and all that it starts. Returns the worker's message."""
    bounds = msgspec.json.decode(sys.stdin.buffer.readline(), type=Bounds)
    message = sys.stdin.buffer.readline()
    threading.Thread(target=_end_with_worker, args=(bounds.silence_seconds,), daemon=True).start()
    os.nice(10)  # Acknowledging deliveries comes first.
    # RLIMIT_AS would also count git's mapped packs and address space that threads reserve and never use.
    limits = {resource.RLIMIT_DATA: bounds.memory_bytes, resource.RLIMIT_FSIZE: bounds.file_bytes}
    for kind, limit in (*limits.items(), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError):  # The operator's own limit is lower.
            resource.setrlimit(kind, (limit, limit))
    return message


def _end_with_worker(silence_seconds: float) -> None:
    """The job of a dead or frozen worker goes to another one, and this process must not publish beside it."""
    while select.select([0], [], [], silence_seconds)[0] and os.read(0, 4096):
        pass
    os.killpg(os.getpid(), signal.SIGKILL)
