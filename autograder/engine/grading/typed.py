"""Mark the typed answers."""

import re
from dataclasses import replace

from autograder.cases.display import listed, printable
from autograder.cases.forms import Unreadable
from autograder.cases.suite import ANSWERS_FILE, Question, Suite
from autograder.engine.grading.answers_file import AnswersFile
from autograder.engine.reports.report import Report, Verdict
from autograder.engine.uploads.submission import Submission


def add_typed_verdicts(suite: Suite, submission: Submission, report: Report) -> None:
    """Notes are visible at once, so they speak of an answer's form and never of its value."""
    keys = re.findall(r"^(\S+) =", suite.templates[ANSWERS_FILE].decode(), re.MULTILINE)  # all, even for one check
    file = AnswersFile(submission.files.get(ANSWERS_FILE, b""), keys)
    verdicts = {question.key: _verdict(question, file, submission, report) for question in suite.questions}
    report.notes += file.notes()
    for question in suite.questions:
        verdict = verdicts[question.key]
        unmet = [name for name in question.needs if not _is_met(name, verdicts, suite, report)]
        if verdict.passed and verdict.is_marked and unmet:
            verdict.passed = False
            verdict.summary += f" But it counts only with its working: {listed(unmet)} must be right too."
        verdict.score = question.points if verdict.passed and verdict.is_marked else 0.0
    report.verdicts += verdicts.values()


def _verdict(question: Question, file: AnswersFile, submission: Submission, report: Report) -> Verdict:
    verdict = Verdict(question.name, f"question {question.key}", question.title, question.points, question.visibility)
    verdict.is_typed = True
    if ANSWERS_FILE in submission.missing:
        return replace(verdict, summary=printable(submission.missing[ANSWERS_FILE]))
    try:
        typed = file.answer_to(question)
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
