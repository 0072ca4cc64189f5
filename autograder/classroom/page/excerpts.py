"""The parts of a student's code to show with the causes."""

import re
from dataclasses import dataclass, field

from autograder.cases.suite import Suite
from autograder.classroom.page.losses import Loss, Section

LINES_AROUND = 4
MAX_LINES_OF_A_FUNCTION = 60


@dataclass
class Excerpt:
    title: str
    file: str
    first: int  # lines count from 1
    last: int
    causes: list[str] = field(default_factory=list)
    edits: list[tuple[list[str], list[str]]] = field(default_factory=list)


def excerpts_of(losses: list[Loss], code: dict[str, str], suite: Suite) -> list[Excerpt]:
    """One for each place, however many causes meet there."""
    excerpts: dict[str, Excerpt] = {}
    for loss in losses:
        found = _around_the_line(loss, code) if loss.location else _whole_function(loss, code, suite)
        if not found:
            continue
        excerpt = excerpts.setdefault(found.title, found)
        if loss.title not in excerpt.causes:
            excerpt.causes.append(loss.title)
        if loss.edit and loss.edit not in excerpt.edits:
            excerpt.edits.append(loss.edit)
    return list(excerpts.values())


def _around_the_line(loss: Loss, code: dict[str, str]) -> Excerpt | None:
    place = loss.location
    if not place or place.file not in code or place.line > code[place.file].count("\n") + 1:
        return None  # of a very long file, only the beginning is kept
    return Excerpt(place.name, place.file, max(1, place.line - LINES_AROUND), place.line + LINES_AROUND)


def _whole_function(loss: Loss, code: dict[str, str], suite: Suite) -> Excerpt | None:
    """Where the line is not known. It goes by indentation, since the file may not parse."""
    if loss.section in (Section.ABSENT, Section.TYPED):
        return None
    target = next(function.target for function in suite.functions if function.label == loss.functions[0])
    lines = code.get(target.file, "").split("\n")
    owner = _find(rf"class +{target.owner}\b", lines, 0) if target.owner else 0
    start = _find(rf"\s*def +{target.name}\b", lines, owner or 0)
    if start is None:
        return None
    indentation = len(lines[start]) - len(lines[start].lstrip())
    end = _find(rf"\s{{0,{indentation}}}[\w@]", lines, start + 1) or len(lines)
    last = min(end, start + MAX_LINES_OF_A_FUNCTION)
    return Excerpt(f"{loss.functions[0]}, where the line is not known", target.file, start + 1, last)


def _find(pattern: str, lines: list[str], start: int) -> int | None:
    return next((index for index in range(start, len(lines)) if re.match(pattern, lines[index])), None)
