"""Report an error in an assignment's own code in a few lines, at the author's file and line."""

import contextlib
import linecache
import os
import traceback
from collections.abc import Iterator
from pathlib import Path

from autograder.engine.errors import GraderFault, UsageError
from autograder.engine.messages import Place

MAX_FRAMES = 2


def short(place: Place) -> str:
    path = Path(place.file)
    return f"{path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}, line {place.line}"


def error_at(place: Place, problem: str) -> UsageError:
    return UsageError(f"{short(place)}: {problem}")


@contextlib.contextmanager
def blaming(*folders: Path) -> Iterator[None]:
    """An exception that passed through none of these folders is pgmgrade's own, and keeps its traceback."""
    try:
        yield
    except (UsageError, GraderFault):
        raise
    except Exception as error:
        places = [Place(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append(Place(error.filename, error.lineno or 1))
        prefixes = tuple(f"{folder}{os.sep}" for folder in folders)
        own = list(dict.fromkeys(place for place in places if place.file.startswith(prefixes)))
        if not own:
            raise
        message = error.msg if isinstance(error, SyntaxError) else str(error).strip().partition("\n")[0]
        lines = [f"{short(own[-1])}: {type(error).__name__}: {message}", f"    {linecache.getline(*own[-1]).strip()}"]
        lines += [f"  called from {short(place)}" for place in own[-MAX_FRAMES:-1]]
        raise UsageError("\n".join(lines)) from error
