"""What a worker says, checked: student code can write anything to the pipe."""

from dataclasses import dataclass, field
from typing import Any

from autograder.cases.codec import Malformed

Frame = tuple[str, int, str]  # file, line, function


@dataclass(frozen=True)
class Failure:
    """Why a call gave no outputs."""

    kind: str  # raised, timeout, budget, deadline, memory, disk, crash, malformed, or skipped
    message: str = ""
    types: list[str] = field(default_factory=list)  # of the exception, most specific first
    frames: list[Frame] = field(default_factory=list)

    @property
    def is_absence(self) -> bool:
        """Whether the function is simply not there yet."""
        return self.types[:1] in (["NotImplementedError"], ["NotDefined"])


@dataclass(frozen=True)
class Reply:
    outputs: dict[str, Any] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)  # by output, why it is missing
    failure: Failure | None = None
    printed: str = ""
    called: list[str] = field(default_factory=list)


def require(value: Any, shape: Any) -> Any:
    """The value, if it has the shape: a type, (shapes,), [shape] or {shape: shape}."""
    if isinstance(shape, type):
        fits = isinstance(value, shape)
    elif isinstance(shape, tuple):
        fits = isinstance(value, (tuple, list)) and len(value) == len(shape)
        for item, part in zip(value if fits else (), shape):
            require(item, part)
    elif isinstance(shape, list):
        fits = isinstance(value, list)
        for item in value if fits else ():
            require(item, shape[0])
    else:
        fits = isinstance(value, dict)
        require(list(value.items()) if fits else [], list(shape.items()))
    if not fits:
        raise Malformed("a message has the wrong form")
    return value


def read_frames(frames: Any) -> list[Frame]:
    return [(file, line, function) for file, line, function in require(frames, [(str, int, str)])[:12]]


def read_error(error: Any) -> Failure:
    types, message, frames = require(error, ([str], str, list))
    kind = "raised"
    if "MemoryError" in types or any(sign in message for sign in ("can't allocate memory", "std::bad_alloc")):
        kind = "memory"
    return Failure(kind, message, types or ["Exception"], read_frames(frames))


def read_reply(content: Any) -> Reply:
    outputs, problems, error, printed, called = require(content, (dict, {str: str}, object, str, [str]))
    return Reply(outputs, problems, None if error is None else read_error(error), printed, called)
