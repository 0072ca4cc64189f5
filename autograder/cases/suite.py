"""Everything that grading needs for one assignment, and the file that stores it."""

from __future__ import annotations

import gzip
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.cases import codec, expectations, forms
from autograder.cases.calls import Instance, Request, Target
from autograder.engine.errors import GraderFault

FORMAT_VERSION = 1
CASES_FILE = "cases.gz"
ANSWERS_FILE = "answers.txt"
_MAGIC = b"pgmgrade cases, format "


@dataclass(frozen=True)
class Check:
    """Points for being right in some respects on some families of cases."""

    title: str
    points: float
    families: tuple[str, ...] = ()  # by default, all of them
    on: tuple[str, ...] = ()  # facets, by default the outputs; a trailing * matches any ending
    needs: str | None = None  # the title of a check that must pass too, so that a stub earns nothing here
    share: float = 1.0  # of the visible cases, and of the hidden ones, that must pass
    visibility: str = "visible"

    def covers(self, facet: str) -> bool:
        return any(facet.startswith(name[:-1]) if name.endswith("*") else facet == name for name in self.on)


@dataclass(frozen=True)
class Kind:
    """What the cases of one family have in common."""

    name: str
    patience: float = 1.0  # multiplies the time limit of a call
    one_model: bool = False  # calls share a model wherever its constructor's arguments allow
    extreme: bool = False  # numbers that overflow exp
    ties: bool = False  # several answers may be right, so one mistake may give different outputs


@dataclass(frozen=True)
class Case:
    number: int  # visible cases come first, the simplest first of all
    family: str
    visible: bool
    size: dict[str, int]
    encoded_request: bytes  # passed on to the student's process as it is
    encoded_expected: bytes
    withheld: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def instance(self) -> Instance:
        return replace(codec.decode(self.encoded_request, (Request, Instance)).instance, withheld=self.withheld)

    @cached_property
    def expected(self) -> dict[str, expectations.Expectation]:
        """By facet: an output's name, perhaps with a view of it in brackets, as in "beliefs (root)"."""
        return codec.decode(self.encoded_expected, expectations.KINDS)


def output_of(facet: str) -> str:
    return facet.partition(" (")[0]


@dataclass(frozen=True)
class Signature:
    """What one known mistake makes a function return."""

    mistake: str
    hint: str
    origin: str  # the label of the function that holds the mistake, which may be one that this function calls
    encoded_outputs: bytes

    @cached_property
    def outputs(self) -> dict[str, dict[int, tuple[bool, Any]]]:
        """By output and visible case: whether it is wrong, and its value."""
        return codec.decode(self.encoded_outputs)


@dataclass(frozen=True)
class Part:
    """One graded function."""

    label: str
    target: Target
    kinds: list[Kind]
    checks: list[Check]
    cases: list[Case]
    signatures: list[Signature]
    size_hints: dict[str, str] = field(default_factory=dict)  # by size, what to say if only size 1 is right

    def name_of(self, check: Check) -> str:
        return f"{self.label}: {check.title}"


@dataclass(frozen=True)
class Question:
    """One line of the file of typed answers."""

    key: str
    title: str
    points: float
    form: forms.Form
    answer: Any = None  # absent from a kit
    details: str = ""  # for the comment above it
    visibility: str = "after_published"  # or resubmitting would reveal the answer

    @property
    def name(self) -> str:
        return f"question {self.key}: {self.title}"


@dataclass(frozen=True)
class Limits:
    """Seconds are those of CPU time or sleep, so a busy or throttled machine changes no grade."""

    seconds_per_call: float = 5.0
    seconds_per_function: float = 25.0
    seconds_in_all: float = 540.0  # by the clock, to finish inside Gradescope's ten minutes
    memory_mb: int = 320  # beyond Python and the libraries


@dataclass(frozen=True)
class Suite:
    name: str
    templates: dict[str, bytes]  # the files to submit, as students get them
    libraries: tuple[str, ...]  # modules that a correct solution may import
    parts: list[Part]
    questions: list[Question]
    limits: Limits = Limits()
    attempts_per_day: int | None = None
    data_seed: int = 0
    foreign_files: dict[str, str] = field(default_factory=dict)  # other assignments' files, to name a mix-up

    def check_names(self) -> dict[str, Check | Question]:
        checks: dict[str, Check | Question] = {part.name_of(c): c for part in self.parts for c in part.checks}
        return checks | {question.name: question for question in self.questions}

    def public(self) -> Suite:
        """What a student may hold: no hidden case and no answer."""
        parts = [replace(part, cases=[case for case in part.cases if case.visible]) for part in self.parts]
        return replace(self, parts=parts, questions=[replace(question, answer=None) for question in self.questions])

    def to_bytes(self) -> bytes:
        # gzip's checksum is what detects a damaged file.
        return gzip.compress(b"%s%d\n%s" % (_MAGIC, FORMAT_VERSION, codec.encode(self)), compresslevel=1, mtime=0)


def read_suite(path: Path) -> Suite:
    """The suite in a file of cases, or in a bundle, zipped or unpacked."""
    try:
        if path.suffix != ".gz":
            data = ((path if path.is_dir() else zipfile.Path(path)) / CASES_FILE).read_bytes()
        else:
            data = path.read_bytes()
        header, _, body = gzip.decompress(data).partition(b"\n")
        version = int(header.removeprefix(_MAGIC))
        if version > FORMAT_VERSION:
            raise GraderFault(f"{path.name} has format {version}, which needs a newer pgmgrade than this one.")
        return codec.decode(body, (Suite, Part, Target, Kind, Check, Case, Signature, Question, Limits, *forms.KINDS))
    except (OSError, EOFError, KeyError, ValueError, zlib.error, zipfile.BadZipFile) as error:
        raise GraderFault(f"The test cases in {path.name} are missing or damaged ({error}).") from error
