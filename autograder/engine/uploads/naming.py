"""The name that a file had before it was downloaded, copied and handed in."""

import functools
import posixpath
import re

CANVAS_PREFIX = re.compile(r"^(?P<name>[^\d_].*?)_(?:LATE_|late_)?(?P<user>\d+)_(?P<file>\d+)_(?=.)")
_COPY_MARKS = re.compile(
    r"^(?:copy[ _]of[ _])+|(?:[ _-]*(?:\(\d+\)|\[\d+\]|copy)|[ -]+\d+)+(?=\.|$)",
    re.IGNORECASE,
)


@functools.lru_cache(4096)
def tidy(name: str) -> str:
    """A name without what browsers, file managers, Notepad and Canvas add to it."""
    if len(name) > 150:
        return name
    name = _COPY_MARKS.sub("", CANVAS_PREFIX.sub("", name.strip()))
    return re.sub(r"(\.\w+)(?:\1|\.txt|\.json)$", r"\1", name)


def suffix_of(name: str) -> str:
    return posixpath.splitext(tidy(name))[1].lower()


def canvas_number(name: str) -> int:
    """Canvas numbers files as they come."""
    match = CANVAS_PREFIX.match(name)
    return int(match["file"]) if match else 0
