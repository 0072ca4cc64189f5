"""Reading named-entity files with one word a line, in any of the usual column layouts."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.engine.errors import UsageError
from autograder.experiments.data_files import MalformedLine, read_lines

MAX_WORDS = 2_000  # in one sentence
TAG = re.compile(r"O|[BIES]-\S+")
COMMENT = re.compile(r"#([^\S\t]|$)")  # but not "#hashtag", or "#" before a tab


class TaggedSentence(NamedTuple):
    words: list[str]
    tags: list[str]


class Layout(NamedTuple):
    width: int
    word: int
    tag: int

    def fits(self, row: list[str]) -> bool:
        return len(row) == self.width and bool(TAG.fullmatch(row[self.tag]))


def read_iob(path: Path, columns: Sequence[int] | None = None) -> list[TaggedSentence]:
    """The file's sentences, in IOB2. `columns` are the word's and the tag's, counted from 1."""
    lines = [line.strip(" \t") for line in read_lines(path)]
    rows = [[] if "-DOCSTART-" in line else cells(line) for line in lines]
    layout = layout_of(path, [row for line, row in zip(lines, rows) if row and not COMMENT.match(line)], columns)
    sentences = [TaggedSentence([], [])]
    for number, (line, row) in enumerate(zip(lines, rows), 1):
        words, tags = sentences[-1]
        if not row:
            sentences.append(TaggedSentence([], []))
        elif layout.fits(row):  # "#" is a word too
            if len(words) == MAX_WORDS:
                raise MalformedLine(path, number, f"a sentence may have {MAX_WORDS:,} words. Blank lines end them.")
            words.append(row[layout.word])
            tags.append(as_iob2(row[layout.tag], tags[-1] if tags else "O"))
        elif not COMMENT.match(line):
            expected = f"{layout.width} columns, with O, B-type or I-type in column {layout.tag + 1}"
            raise MalformedLine(path, number, f"expected {expected}, but found {line[:80]!r}.")
    return [sentence for sentence in sentences if sentence.words]


def cells(line: str) -> list[str]:
    """Where tabs separate the columns, a word may hold a space."""
    if not line.strip():
        return []
    separator = r"\t+" if "\t" in line else " +"
    return [cell.strip(" ") for cell in re.split(separator, line)]


def layout_of(path: Path, rows: list[list[str]], columns: Sequence[int] | None) -> Layout:
    """Go by what most rows look like, so that a broken row is reported and does not change the reading."""
    if not rows:
        raise UsageError(f"{path} holds no sentences.")
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width))
    if columns:
        if max(columns) > width or columns[0] == columns[1]:
            raise UsageError(f"--columns needs two different columns of the {width} that {path} has.")
        return Layout(width, columns[0] - 1, columns[1] - 1)
    table = list(zip(*(row for row in rows if len(row) == width)))

    def mostly(pattern: re.Pattern[str] | str, column: int) -> bool:
        return 2 * sum(bool(re.fullmatch(pattern, cell)) for cell in table[column]) >= len(table[column])

    tag_columns = [column for column in range(width) if mostly(TAG, column)]
    if width < 2 or not tag_columns:
        raise UsageError(f"{path} needs a word and a tag (O, B-type or I-type) on each line, between tabs or spaces.")
    tag = tag_columns[-1]  # CoNLL-2003 has chunk tags before the entities
    is_numbered = tag > 1 and mostly(r"\d+", 0)
    word = 1 if tag == 0 or is_numbered else 0
    return Layout(width, word, tag)


def as_iob2(tag: str, previous: str) -> str:
    """IOB1 opens an entity with I-, and IOBES has S- for one word and E- for the last."""
    if tag == "O":
        return tag
    continues = tag[0] in "IE" and tag[1:] == previous[1:]
    return ("I" if continues else "B") + tag[1:]
