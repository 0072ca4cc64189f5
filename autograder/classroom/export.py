"""Gradescope's submission_metadata.yml."""

import re
from collections.abc import Iterator
from typing import IO, Any

import yaml

from autograder.classroom import ruby_yaml
from autograder.classroom.entries import Entry, Student, dicts_in, name_of, number_in, scores_in, tests_in
from autograder.engine.errors import UsageError

METADATA_FILE = "submission_metadata.yml"


def read_metadata(stream: IO[bytes]) -> Iterator[tuple[str, Entry]]:
    """One entry at a time: the file holds every result of every attempt, and may be far larger than the code."""
    try:
        for name, fields in ruby_yaml.items_in(stream):
            yield name, _entry(fields) if isinstance(fields, dict) else Entry()
    except (yaml.YAMLError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise UsageError(f"{METADATA_FILE} cannot be read: {reason}. Export the submissions again.") from error


def _entry(fields: dict[str, Any]) -> Entry:
    entry = Entry(
        students=[_student(person) for person in dicts_in(fields.get("submitters"))],
        scores=scores_in(fields.get("results"), fields.get("score")),
        submitted=_time(fields.get("created_at")),
    )
    if "history" in fields:
        attempts = [fields, *dicts_in(fields["history"])]
        entry.attempts = len(attempts)
        for attempt in attempts:
            tests = tests_in(attempt.get("results"))
            entry.failed_attempts.update(name_of(test) for test in tests if _has_failed(test))
    return entry


def _student(person: dict[str, Any]) -> Student:
    return Student(_text(person.get("name")), _text(person.get("sid")), _text(person.get("email")))


def _text(value: Any) -> str:
    """With plain spaces: a no-break or an ideographic one would be spelled out wherever the name is shown."""
    return " ".join(str(value or "").split())


def _has_failed(test: dict[str, Any]) -> bool:
    score = number_in(test.get("score")) or 0
    max_score = number_in(test.get("max_score")) or 0
    return test.get("status") == "failed" or score < max_score


def _time(value: Any) -> str:
    """To the second, in the export's own time zone."""
    if isinstance(value, dict):  # Rails's time with a zone
        value = value.get("utc")
    whole_seconds = re.sub(r"(?<=:\d\d)\.\d+", "", _text(value))
    return re.sub(r" ?Z$", " UTC", whole_seconds)
