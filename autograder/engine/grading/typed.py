"""Read and mark the file of typed answers. It is only ever parsed, never run."""

import re
from dataclasses import replace

from autograder.cases.display import listed, printable
from autograder.cases.forms import Form, Unreadable
from autograder.cases.suite import ANSWERS_FILE, Question, Suite
from autograder.engine.reports.report import Report, Verdict
from autograder.engine.uploads.submission import Submission

MAX_CHARACTERS = 500  # in one answer
MAX_STRAY_LINES_NAMED = 5
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type ASCII


def add_typed_verdicts(suite: Suite, submission: Submission, report: Report) -> None:
    """Notes are visible at once, so they speak of an answer's form and never of its value."""
    keys = re.findall(r"^(\S+) =", suite.templates[ANSWERS_FILE].decode(), re.MULTILINE)  # all, even for one check
    entries = _entries(submission.text(ANSWERS_FILE), keys, report.notes)
    verdicts = {
        question.key: _verdict(question, entries[question.key], submission, report) for question in suite.questions
    }
    for question in suite.questions:
        verdict = verdicts[question.key]
        unmet = [name for name in question.needs if not _is_met(name, verdicts, suite, report)]
        if verdict.passed and verdict.is_marked and unmet:
            verdict.passed = False
            verdict.summary += f" But it counts only with its working: {listed(unmet)} must be right too."
        verdict.score = question.points if verdict.passed and verdict.is_marked else 0.0
    report.verdicts += verdicts.values()


def _verdict(question: Question, entries: list[tuple[int, str]], submission: Submission, report: Report) -> Verdict:
    verdict = Verdict(question.name, f"question {question.key}", question.title, question.points, question.visibility)
    verdict.is_typed = True
    if ANSWERS_FILE in submission.missing:
        return replace(verdict, summary=printable(submission.missing[ANSWERS_FILE]))
    try:
        typed = _read(question, [(line, text) for line, text in entries if text.strip()])
    except Unreadable as problem:
        report.notes.append(printable(str(problem)))
        return replace(verdict, summary=report.notes[-1])
    if typed is None:
        return replace(verdict, summary=f"Not answered yet in {ANSWERS_FILE}.")
    reading = f"Read as {question.form.write(typed)}"
    if question.answer is None:
        return replace(verdict, passed=True, is_marked=False, summary=f"{reading}.")
    is_right = question.form.is_right(typed, question.answer)
    return replace(verdict, passed=is_right, summary=f"{reading}, which is {'right' if is_right else 'wrong'}.")


def _is_met(need: str, verdicts: dict[str, Verdict], suite: Suite, report: Report) -> bool:
    """Another question must be right. A function must be right for the most part."""
    if need in verdicts:
        return verdicts[need].passed
    labels = [function.label for function in suite.functions if need in (function.label, function.target.full_name)]
    checks = [verdict for verdict in report.verdicts if verdict.subject in labels]
    is_mostly_right = 2 * sum(verdict.score for verdict in checks) > sum(verdict.max_score for verdict in checks)
    return is_mostly_right or all(verdict.passed for verdict in checks)


def _read(question: Question, entries: list[tuple[int, str]]) -> object:
    values = []
    for line, text in entries:
        place = f"{ANSWERS_FILE}, line {line}, question {question.key}"
        try:
            values.append(_read_lines(question.form, text.strip().split("\n")))
        except Unreadable as problem:
            raise Unreadable(f'{place}: "{" ".join(text.split())[:80]}" cannot be read. {problem}') from None
        if values[-1] != values[0]:
            raise Unreadable(f"{place}: line {entries[0][0]} gives another answer to this question. Keep one.")
    return values[0] if values else None


def _read_lines(form: Form, lines: list[str]) -> object:
    """Lines at the end that cannot belong to the answer, such as a date or a greeting, are left off."""
    text = "\n".join(lines)
    try:
        if len(text) > MAX_CHARACTERS:
            raise Unreadable(f"An answer has at most {MAX_CHARACTERS} characters.")
        return form.read(text.strip("\"'`$*“” "))
    except Unreadable:
        if len(lines) == 1 or _is_of_the_form(form, lines[-1]):  # a second answer would be a hedge
            raise
    return _read_lines(form, lines[:-1])


def _is_of_the_form(form: Form, line: str) -> bool:
    try:
        form.read(line)
    except Unreadable:
        return False
    return True


def _plain_key(text: str) -> str:
    """The same for 5a, Q5A, 5(a) and "question 5.a"."""
    return re.sub(r"^(?:question|q)|[\W_]", "", text.strip().casefold())


def _entries(text: str, questions: list[str], notes: list[str]) -> dict[str, list[tuple[int, str]]]:
    """For each question, the line and text of each answer to it. An answer may run on over the next lines."""
    entries: dict[str, list[tuple[int, str]]] = {key: [] for key in questions}
    if "\0" in text or text.startswith("{\\rtf"):
        notes.append(f"{ANSWERS_FILE} cannot be read. Save it as plain text in UTF-8, and submit again.")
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
        elif content and current and _runs_on(current[-1][1], content):
            current[-1] = (current[-1][0], f"{current[-1][1]}\n{content}"[: MAX_CHARACTERS + 1])
        elif content:
            shown = printable(content[:60])
            strays.append(f'{ANSWERS_FILE}, line {number} was ignored: "{shown}" is not "question = answer".')
            current = None
        elif line.strip():  # a comment, which starts the next question
            current = None
    notes += strays[:MAX_STRAY_LINES_NAMED]
    return entries


def _runs_on(answer: str, line: str) -> bool:
    """Whether the line goes on with the answer. A remark below a finished answer does not."""
    is_unfinished = sum(map(answer.count, "([{")) > sum(map(answer.count, ")]}")) or answer.strip().endswith(",")
    if is_unfinished or line.startswith("="):
        return True
    if re.search(r"[=:]", line):
        return False
    is_more_of_the_same = re.fullmatch(r"[-+\d.e\s,;/%\[\](){}]*\d[\s,;.\])}]*|[\[({].*[\])}],?", line)
    is_a_further_set = re.fullmatch(r"[A-Z\s,;]+", line) and re.fullmatch(r"[A-Z\s,;]+", answer)
    return not answer.strip() or bool(is_more_of_the_same or is_a_further_set)
