"""Start workers: by forking a server on Linux, and as ordinary subprocesses anywhere."""

from __future__ import annotations

import contextlib
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.engine.errors import CANNOT_ISOLATE, GraderFault, NoIsolation
from autograder.engine.locations import PACKAGE
from autograder.engine.sandbox import paths

# Everything else is dropped: the grader's environment may hold a TA's keys.
_INHERITED = ("PATH", "HOME", "LD_LIBRARY_PATH", "SYSTEMROOT", "USERPROFILE", "USERNAME", "TEMP", "TMP")
_ENVIRONMENT = {
    # One thread, set before torch is imported: a child forked after a threaded operation hangs.
    **dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    "CUDA_VISIBLE_DEVICES": "",
    "JOBLIB_MULTIPROCESSING": "0",  # so that n_jobs=-1 runs, in this one process
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "Agg",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TORCHDYNAMO_DISABLE": "1",  # torch.compile needs a compiler; the code runs uncompiled
}


@dataclass
class Child:
    requests: Any
    replies: Any
    end: Callable[[], int]  # kills it, and gives its exit status


class Launcher:
    """Starts each worker as a fresh interpreter, without isolation. This works on Windows and macOS."""

    is_cheap = False
    confinement: dict[str, Any] | None = None

    def __init__(self) -> None:
        self.modules: list[str] = []

    def preload(self, modules: Iterable[str]) -> None:
        """Have these imported before any student code runs."""
        self.modules += [name for name in modules if name not in self.modules]

    def launch(self) -> Child:
        process = _python(f"serve_alone(*{self.modules})", stdin=subprocess.PIPE, stdout=subprocess.PIPE)

        def end() -> int:
            process.kill()
            return process.wait()

        return Child(process.stdin, process.stdout, end)

    def is_alive(self) -> bool:
        return True

    def close(self) -> None:
        pass


class ForkingLauncher(Launcher):
    """Imports the libraries once, in a server that is a fresh interpreter: a fork of the grader would hold answers."""

    is_cheap = True

    def __init__(self, secrets: list[Path] | None) -> None:
        """With `secrets`, workers are confined and cannot reach them."""
        super().__init__()
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            # In a session of its own, so that Ctrl-C reaches the grader and not the student's code.
            self.server = _python(
                f"serve_forks({theirs.fileno()})",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        if secrets is not None:
            secrets = [*paths.project_secrets(), *secrets]
            self.confinement = {"readable": paths.readable(secrets), "secrets": [str(p.resolve()) for p in secrets]}
            self.preload(["autograder.engine.worker.confinement"])

    def preload(self, modules: Iterable[str]) -> None:
        """Returns at once: the server imports while the grader gets ready."""
        super().preload(modules)
        with contextlib.suppress(OSError):  # a dead server is reported by launch
            self.control.send(" ".join(["numpy", *self.modules]).encode())

    def launch(self) -> Child:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        child = Child(open(requests, "wb"), open(replies, "rb"), lambda: int(self._ask([])))  # noqa: SIM115
        try:
            self._ask([their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        return child

    def _ask(self, fds: list[int]) -> bytes:
        with contextlib.suppress(OSError):
            socket.send_fds(self.control, [b" "], fds)
            if answer := self.control.recv(100):
                return answer
        raise GraderFault("The process that starts student code has died.")

    def is_alive(self) -> bool:
        return self.server.poll() is None

    def close(self) -> None:
        self.control.close()
        self.server.kill()
        self.server.wait()


def new_launcher(secrets: list[Path] | None) -> Launcher:
    """One that keeps workers from the secrets or, given None, one that trusts them."""
    if sys.platform == "linux" and hasattr(os, "fork"):
        return ForkingLauncher(secrets)
    if secrets is not None:
        raise NoIsolation(f"{CANNOT_ISOLATE}: that takes Linux.")
    return Launcher()


class LauncherOnDemand:
    """A launcher for each process of a pool, started at its first job and replaced if its server has died."""

    def __init__(self, secrets: list[Path] | None) -> None:
        self.secrets = secrets
        self.launcher: Launcher | None = None

    def get(self) -> Launcher:
        if not (self.launcher and self.launcher.is_alive()):
            self.launcher = new_launcher(self.secrets)
        return self.launcher


def _python(call: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run a function of autograder.engine.worker.main, with only the libraries left on the path."""
    code = (
        f"import sys; sys.path[:] = {[str(PACKAGE.parent), *paths.library_path()]!a}; import autograder; "
        f"del sys.path[0]; from autograder.engine.worker import main; main.{call}"
    )
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _ENVIRONMENT
    return subprocess.Popen([sys.executable, "-c", code], env=environment, stderr=subprocess.DEVNULL, **options)
