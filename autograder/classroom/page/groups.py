"""Gather the submissions that lose points in the same way."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from autograder.classroom.page.losses import Loss, Section
from autograder.classroom.rows import Row

MAX_EXAMPLES = 2


class Example(NamedTuple):
    """A student's lines, and what mends them if that is known."""

    before: str
    after: str | None = None


@dataclass
class Group:
    section: Section
    title: str
    losses: dict[Row, list[Loss]] = field(default_factory=lambda: defaultdict(list))

    @property
    def rows(self) -> list[Row]:
        return list(self.losses)

    @property
    def mean_cost(self) -> float:
        return sum(loss.cost for loss in self._all()) / len(self.losses)

    @property
    def functions(self) -> list[tuple[str, int]]:
        """Each with the number of submissions that go wrong in it."""
        counts: Counter[str] = Counter()
        for losses in self.losses.values():
            functions = dict.fromkeys(function for loss in losses for function in loss.functions)
            counts.update(list(functions))
        return counts.most_common()

    @property
    def description(self) -> str:
        """The shortest, which says least that is true of one student alone."""
        if self.section in (Section.SLIPS, Section.CRASHES, Section.ABSENT):
            return ""  # the title is all that they share
        return min((loss.what for loss in self._all()), key=len)

    @property
    def examples(self) -> list[Example]:
        """The commonest, where there is no hint yet to say what goes wrong."""
        if self.section is Section.MISTAKES:
            return []
        counts = Counter(filter(None, map(_example_of, self._all())))
        return [example for example, _ in counts.most_common(MAX_EXAMPLES)]

    def _all(self) -> Iterator[Loss]:
        for losses in self.losses.values():
            yield from losses


def groups_of(losses: dict[Row, list[Loss]], points: dict[str, float]) -> dict[Section, list[Group]]:
    """The largest first in each section. `points` are those of each function."""
    groups: dict[tuple[Section, str, str], Group] = {}
    for row, own in losses.items():
        for loss in _by_absent_function(own, points):
            key = (loss.section, loss.title, loss.likeness)
            groups.setdefault(key, Group(loss.section, loss.title)).losses[row].append(loss)
    sections: dict[Section, list[Group]] = {section: [] for section in Section}
    for group in sorted(groups.values(), key=lambda group: (-len(group.losses), -group.mean_cost)):
        sections[group.section].append(group)
    return {section: found for section, found in sections.items() if found}


def _by_absent_function(losses: list[Loss], points: dict[str, float]) -> Iterator[Loss]:
    """One missing file counts under each of its functions."""
    for loss in losses:
        if loss.section is not Section.ABSENT:
            yield loss
            continue
        for function in loss.functions:
            yield replace(loss, title=function, functions=[], cost=points[function])


def _example_of(loss: Loss) -> Example | None:
    if loss.edit:
        before, after = (textwrap.dedent("\n".join(lines)) for lines in loss.edit)
        if before == after:  # only the indentation changes
            before, after = ("\n".join(lines) for lines in loss.edit)
        return Example(before, after)
    if loss.location:
        return Example(loss.location.code)
    return None
