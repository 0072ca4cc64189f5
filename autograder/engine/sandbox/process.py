"""One running worker."""

import contextlib
import signal
from pathlib import Path
from typing import Any

from autograder.cases import codec
from autograder.cases.suite import Suite
from autograder.engine.errors import CANNOT_ISOLATE, GraderFault, NoIsolation
from autograder.engine.sandbox.launchers import Launcher
from autograder.engine.sandbox.replies import Failure, Frame
from autograder.engine.sandbox.watchdog import Watchdog

# What talking to a worker raises when it has died, been killed or spoken nonsense.
BROKEN = (EOFError, OSError, codec.Malformed)
SMALL_MESSAGE = 50_000


class Process:
    def __init__(self, launcher: Launcher, suite: Suite, folder: Path, deadline: float) -> None:
        self.child = launcher.launch()
        memory = suite.limits.memory_mb << 20
        confinement = launcher.confinement and {**launcher.confinement, "memory": memory}
        try:
            self.send(str(folder), list(suite.libraries), confinement)
            pid, problem = self.receive()
        except BROKEN:
            pid, problem = 0, "The process for student code ended before it had loaded any"
        if problem:
            self._end()
            raise (NoIsolation if problem.startswith(CANNOT_ISOLATE) else GraderFault)(f"{problem}.")
        if not confinement:
            memory *= 4  # no container to fit in, and on Windows and macOS the libraries' code is counted too
        self.watchdog = Watchdog(pid, memory, deadline, folder if confinement else None)

    def send(self, *message: Any) -> None:
        codec.send(self.child.requests, codec.encode(message))

    def receive(self, limit: int = SMALL_MESSAGE) -> tuple[Any, ...]:
        message = codec.decode(codec.receive(self.child.replies, limit))
        if not isinstance(message, tuple) or not message or not isinstance(message[0], (int, str)):
            raise codec.Malformed("not a message")
        return message

    def close(self) -> int:
        self.watchdog.stop()
        return self._end()

    def post_mortem(self, error: Exception, frames: list[Frame]) -> Failure:
        """Close a worker that broke, and say how it did."""
        status = self.close()
        if self.watchdog.verdict:
            return Failure(self.watchdog.verdict, frames=frames)
        if isinstance(error, codec.Malformed):
            return Failure("malformed")
        names = {-number: number.name for number in signal.Signals}
        return Failure("crash", f"signal {names[status]}" if status in names else f"exit status {status}")

    def _end(self) -> int:
        status = self.child.end()
        for stream in (self.child.requests, self.child.replies):
            with contextlib.suppress(OSError):
                stream.close()
        return status
