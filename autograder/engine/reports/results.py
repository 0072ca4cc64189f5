"""A report as Gradescope's results.json."""

import io
import unittest
from pathlib import Path
from typing import Any

from gradescope_utils.autograder_utils.decorators import number, visibility, weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

from autograder.engine.reports.report import Report, Verdict

FORMAT_VERSION = 1


def write_results(report: Report, path: Path, **extra_data: Any) -> None:
    """Replaces the file in one step, so that it is valid at every moment."""

    def complete(results: dict[str, Any]) -> None:
        for test, verdict in zip(results["tests"], report.verdicts):
            test.update(name=verdict.name, output=verdict.output)
            if verdict.mistake:
                test["extra_data"] = {"mistake": verdict.mistake}
        results.update(
            score=report.score,
            execution_time=round(report.seconds, 2),
            output="\n\n".join(report.notes),
            stdout_visibility="hidden",
            # The default formats would render a student's text as HTML.
            **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
            extra_data={
                "format": FORMAT_VERSION,
                "assignment": report.assignment,
                "grader_fault": report.is_fault,
                "hints": report.hints,
                "unexplained": report.unexplained,
                **extra_data,
            },
        )

    stream = io.StringIO()
    tests = unittest.TestSuite(_as_test(verdict, place) for place, verdict in enumerate(report.verdicts, 1))
    JSONTestRunner(stream=stream, post_processor=complete).run(tests)
    write_atomically(path, stream.getvalue())


def write_atomically(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and not path.is_file():  # /dev/stdout, say, which must not be replaced
        path.write_text(text, encoding="utf-8")
        return
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(text, encoding="utf-8", newline="")
    partial.replace(path)


def _as_test(verdict: Verdict, place: int) -> unittest.TestCase:
    class Finished(unittest.TestCase):
        @weight(verdict.max_score)
        @number(f"{place:02}")
        @visibility(verdict.visibility)
        def runTest(self) -> None:
            self.assertTrue(verdict.passed)

    return Finished()
