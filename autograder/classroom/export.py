"""Gradescope's submission_metadata.yml: who made each submission, when, and what it scored."""

import base64
import contextlib
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

import yaml

from autograder.engine.errors import UsageError

METADATA_FILE = "submission_metadata.yml"
_BETWEEN_DOCUMENTS = re.compile(rb"(?:\xef\xbb\xbf)?(?:---(?: +[!#].*)?|\.\.\.)\s*")


@dataclass(frozen=True)
class Student:
    name: str = ""
    sid: str = ""
    email: str = ""

    def __str__(self) -> str:
        return self.name or self.email or self.sid


@dataclass(frozen=True)
class Scores:
    total: float
    checks: dict[str, float] = field(default_factory=dict)


@dataclass
class Entry:
    """What is known of one submission beside its files."""

    students: list[Student] = field(default_factory=list)
    scores: Scores | None = None
    submitted: str = ""
    attempts: int | None = None  # with this one, where the export lists the earlier ones
    failed_attempts: Counter[str] = field(default_factory=Counter)  # by check, among all of them


def scores_in(results: Any, total: Any) -> Scores | None:
    """From the contents of a results.json, whose values may all be strings."""
    numbers = {sys.intern(str(test.get("name"))): _number(test.get("score")) for test in _tests_in(results)}
    number = _number(total)
    return None if number is None else Scores(number, {name: n for name, n in numbers.items() if n is not None})


def _tests_in(results: Any) -> list[dict[str, Any]]:
    return _dicts_in(results.get("tests") if isinstance(results, dict) else None)


def _dicts_in(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


class _OneDocument:
    """Ruby ends a document after some kinds of text, and goes straight on with the mapping."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream

    def read(self, size: int) -> bytes:
        return b"".join(b"\n" if _BETWEEN_DOCUMENTS.fullmatch(line) else line for line in self.stream.readlines(size))


def read_metadata(stream: IO[bytes]) -> Iterator[tuple[str, Entry]]:
    """One entry at a time: the file holds every result of every attempt, and may be far larger than the code."""
    try:
        events = yaml.parse(_OneDocument(stream), getattr(yaml, "CBaseLoader", yaml.BaseLoader))  # type: ignore[arg-type]
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        if not isinstance(first, yaml.MappingStartEvent):
            raise UsageError(f"{METADATA_FILE} does not map the submissions' folders to their students.")
        anchors: dict[str, Any] = {}
        for name in _items(events, anchors):
            fields = next(_items(events, anchors))
            yield str(name), _entry(fields if isinstance(fields, dict) else {})
        if any(isinstance(event, yaml.NodeEvent) for event in events):
            raise UsageError(f"{METADATA_FILE} goes on after its list of submissions, in a form that cannot be read.")
    except (yaml.YAMLError, RecursionError) as error:
        raise UsageError(f"{METADATA_FILE} is not valid YAML: {error}") from error


def _entry(fields: dict[str, Any]) -> Entry:
    people = _dicts_in(fields.get("submitters"))
    students = [Student(*(str(person.get(key) or "").strip() for key in ("name", "sid", "email"))) for person in people]
    entry = Entry(students, scores_in(fields.get("results"), fields.get("score")), _time(fields.get("created_at")))
    if "history" in fields:
        attempts = [fields, *_dicts_in(fields["history"])]
        entry.attempts = len(attempts)
        tests = [test for attempt in attempts for test in _tests_in(attempt.get("results"))]
        entry.failed_attempts.update(sys.intern(str(test.get("name"))) for test in tests if _has_failed(test))
    return entry


def _has_failed(test: dict[str, Any]) -> bool:
    return test.get("status") == "failed" or (_number(test.get("score")) or 0) < (_number(test.get("max_score")) or 0)


def _time(value: Any) -> str:
    """To the second, in the export's own time zone."""
    text = str((value.get("utc") if isinstance(value, dict) else value) or "")
    return re.sub(r" ?Z$", " UTC", re.sub(r"(?<=:\d\d)\.\d+", "", text))


def _items(events: Iterator[Any], anchors: dict[str, Any]) -> Iterator[Any]:
    """The values up to the end of a collection."""
    for event in events:
        value: Any
        if isinstance(event, yaml.CollectionEndEvent):
            return
        if isinstance(event, yaml.AliasEvent):
            yield anchors.get(str(event.anchor))
            continue
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event)
        else:
            value = list(_items(events, anchors))
            if isinstance(event, yaml.MappingStartEvent):  # keys are Ruby symbols, such as :name
                value = {str(key).removeprefix(":"): item for key, item in zip(value[::2], value[1::2])}
        if event.anchor:
            anchors[event.anchor] = value
        yield value


def _scalar(event: yaml.ScalarEvent) -> str | None:
    """Text stays text, or the student ID 00123 would become 83."""
    tag = event.tag or ""
    if tag.endswith("binary"):
        with contextlib.suppress(ValueError):  # then it is shown as it stands
            return base64.b64decode(event.value).decode(errors="replace")
    if tag.endswith("BigDecimal"):
        return event.value.rpartition(":")[2]  # after its precision
    return None if event.value in ("~", "null") and not event.style else event.value


def _number(value: Any) -> float | None:
    try:
        return float(value) if math.isfinite(float(value)) else None
    except (TypeError, ValueError):
        return None
