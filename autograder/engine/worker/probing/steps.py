"""Bound a call by a count and not by seconds, so that a busy machine changes no mark."""

import sys
from types import FrameType
from typing import Any


class OutOfSteps(BaseException):
    pass


class StepCounter:
    """A step is a line of the student's code, or a call of any Python function."""

    def __init__(self, prefix: str, limit: int, others: tuple[str, ...] = ()) -> None:
        """`prefix` is how the paths of the student's files begin, and `others` how those of other files there do."""
        self.prefix, self.limit, self.others = prefix, limit, others
        self.taken = 0

    def __enter__(self) -> None:
        sys.settrace(self._on_call)

    def __exit__(self, *_: object) -> None:
        sys.setprofile(None)
        sys.settrace(None)

    def _is_students(self, frame: FrameType) -> bool:
        path = frame.f_code.co_filename
        return path.startswith(self.prefix) and not path.startswith(self.others)

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        self.taken += 1
        return self._on_line if self._is_students(frame) else None

    def _on_line(self, frame: FrameType, event: str, _: Any) -> Any:
        self.taken += 1
        if self.taken > self.limit:
            sys.setprofile(self._resume)
            raise OutOfSteps
        return self._on_line

    def _resume(self, frame: FrameType, event: str, _: Any) -> None:
        """To raise ends the tracing, yet a bare `except` or a generator that is being closed swallows the exception."""
        if self._is_students(frame):
            frame.f_trace = self._on_line
            sys.settrace(self._on_call)
