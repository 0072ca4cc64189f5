"""Gradescope's submission_metadata.yml: who made each submission, and what it scored."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

import yaml

from autograder.engine.errors import UsageError

METADATA_FILE = "submission_metadata.yml"


@dataclass(frozen=True)
class Student:
    name: str = ""
    sid: str = ""
    email: str = ""


@dataclass(frozen=True)
class Scores:
    total: float
    checks: dict[str, float] = field(default_factory=dict)


def scores_in(results: Any, total: Any) -> Scores | None:
    """From the contents of a results.json, whose values may all be strings."""
    tests = results.get("tests") if isinstance(results, dict) else None
    numbers = {
        sys.intern(str(test.get("name"))): _number(test.get("score"))
        for test in (tests if isinstance(tests, list) else [])
        if isinstance(test, dict)
    }
    number = _number(total)
    return None if number is None else Scores(number, {name: n for name, n in numbers.items() if n is not None})


def read_metadata(stream: IO[bytes]) -> Iterator[tuple[str, list[Student], Scores | None]]:
    """One entry at a time: the file holds every result of every attempt, and may be far larger than the code."""
    try:
        events = yaml.parse(stream, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        if not isinstance(first, yaml.MappingStartEvent):
            raise UsageError(f"{METADATA_FILE} does not map the submissions' folders to their students.")
        anchors: dict[str, Any] = {}
        for name in _items(events, anchors):
            entry = next(_items(events, anchors))
            entry = entry if isinstance(entry, dict) else {}
            people = [person for person in entry.get("submitters") or [] if isinstance(person, dict)]
            students = [Student(*(str(person.get(key) or "") for key in ("name", "sid", "email"))) for person in people]
            yield str(name), students, scores_in(entry.get("results"), entry.get("score"))
    except (yaml.YAMLError, RecursionError) as error:
        raise UsageError(f"{METADATA_FILE} is not valid YAML: {error}") from error


def _items(events: Iterator[Any], anchors: dict[str, Any]) -> Iterator[Any]:
    """The values up to the end of a collection. Scalars stay text, or the student ID 00123 would become 83."""
    for event in events:
        value: Any
        if isinstance(event, yaml.CollectionEndEvent):
            return
        if isinstance(event, yaml.AliasEvent):
            yield anchors.get(str(event.anchor))
            continue
        if isinstance(event, yaml.ScalarEvent):
            value = None if event.value in ("~", "null") and not event.style else event.value
        else:
            value = list(_items(events, anchors))
            if isinstance(event, yaml.MappingStartEvent):  # keys are Ruby symbols, such as :name
                value = {str(key).removeprefix(":"): item for key, item in zip(value[::2], value[1::2])}
        if event.anchor:
            anchors[event.anchor] = value
        yield value


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError):
        return None
