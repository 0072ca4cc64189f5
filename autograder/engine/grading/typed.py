"""Read and mark the file of typed answers. It is only ever parsed, never run."""

import re

from autograder.cases.display import printable
from autograder.cases.forms import Unreadable
from autograder.cases.suite import ANSWERS_FILE, Question, Suite
from autograder.engine.reports.report import Report, Verdict
from autograder.engine.uploads.choosing import Submission

MOST_CHARACTERS = 500  # in one answer
MOST_STRAY_LINES_NAMED = 5
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type ASCII


def add_typed_verdicts(suite: Suite, submission: Submission, report: Report) -> None:
    """Notes are visible at once, so they speak of an answer's form and never of its value."""
    keys = re.findall(r"^(\S+) =", suite.templates[ANSWERS_FILE].decode(), re.MULTILINE)  # all, even for one check
    entries = _entries(submission.text(ANSWERS_FILE), keys, report.notes)
    for question in suite.questions:
        verdict = Verdict(question.name, question.points, question.visibility)
        report.verdicts.append(verdict)
        if ANSWERS_FILE in submission.missing:
            verdict.summary = printable(submission.missing[ANSWERS_FILE])
            continue
        try:
            typed = _read(question, [entry for entry in entries[question.key] if entry[1].strip()])
        except Unreadable as problem:
            verdict.summary = printable(str(problem))
            report.notes.append(verdict.summary)
            continue
        if typed is None:
            verdict.summary = f"Not answered yet in {ANSWERS_FILE}."
        elif question.answer is None:
            verdict.passed, verdict.is_marked = True, False
            verdict.summary = f"Read as {question.form.write(typed)}. Only Gradescope can tell if that is right."
        else:
            verdict.passed = question.form.is_right(typed, question.answer)
            verdict.summary = (
                f"Read as {question.form.write(typed)}, which is {'right' if verdict.passed else 'wrong'}."
            )


def _read(question: Question, entries: list[tuple[int, str]]) -> object:
    values = []
    for line, text in entries:
        place = f"{ANSWERS_FILE}, line {line}, question {question.key}"
        try:
            if len(text) > MOST_CHARACTERS:
                raise Unreadable(f"An answer has at most {MOST_CHARACTERS} characters.")
            values.append(question.form.read(text.strip().strip("\"'`$“”").strip()))
        except Unreadable as problem:
            raise Unreadable(f'{place}: "{" ".join(text.split())[:80]}" cannot be read. {problem}') from None
        if values[-1] != values[0]:
            raise Unreadable(f"{place}: line {entries[0][0]} gives another answer to this question. Keep one.")
    return values[0] if values else None


def _plain_key(text: str) -> str:
    """The same for 5a, Q5A, 5(a) and "question 5.a"."""
    return re.sub(r"^(?:question|q)|[\W_]", "", text.strip().casefold())


def _entries(text: str, questions: list[str], notes: list[str]) -> dict[str, list[tuple[int, str]]]:
    """For each question, the line and text of each answer to it. An answer may run on over the next lines."""
    entries: dict[str, list[tuple[int, str]]] = {key: [] for key in questions}
    if "\0" in text:
        notes.append(f"{ANSWERS_FILE} cannot be read. Save it as plain text in UTF-8, not UTF-16, and submit again.")
        return entries
    keys = {_plain_key(key): key for key in questions}
    current: list[tuple[int, str]] | None = None
    strays = []
    for number, line in enumerate(text.translate(_FULL_WIDTH).splitlines(), 1):
        content = line.partition("#")[0].strip()
        key, *answer = re.split(r"[=:]", content, maxsplit=1)
        if answer and _plain_key(key) in keys:
            current = entries[keys[_plain_key(key)]]
            current.append((number, answer[0]))
        elif content and not answer and current and _runs_on(current[-1][1], content):
            current[-1] = (current[-1][0], f"{current[-1][1]}\n{content}"[: MOST_CHARACTERS + 1])
        elif content:
            strays.append(f'{ANSWERS_FILE}, line {number} was ignored: "{content[:60]}" is not "question = answer".')
            current = None
        elif line.strip():  # a comment, which starts the next question
            current = None
    notes += strays[:MOST_STRAY_LINES_NAMED]
    return entries


def _runs_on(answer: str, line: str) -> bool:
    """Whether the line goes on with the answer. A remark in words below a finished answer does not."""
    return not answer.strip() or not re.search(r"[a-z]{2,} [a-z]|[a-z]{7}", line)
