"""Grade a class into a regrade folder."""

import contextlib
import hashlib
import json
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool
from dataclasses import asdict

from autograder.cases import codec
from autograder.cases.suite import Suite
from autograder.classroom.folder import RegradeFolder
from autograder.classroom.roster import Location
from autograder.engine.errors import GraderFault, NoIsolation, UsageError, WorkerKilled
from autograder.engine.grading.grader import grade
from autograder.engine.locations import PACKAGE
from autograder.engine.reports.report import Report, fault_report
from autograder.engine.reports.results import results_of
from autograder.engine.sandbox.launchers import LauncherOnDemand
from autograder.engine.uploads.choosing import open_submission
from autograder.engine.uploads.submission import Submission
from autograder.pool import in_parallel

MAX_CODE_KEPT = 100_000  # characters of one file, for the page


class Regrader:
    def __init__(self, suite: Suite, location: Location, folder: RegradeFolder, launchers: LauncherOnDemand) -> None:
        self.suite, self.location, self.folder, self.launchers = suite, location, folder, launchers
        engine = [path.read_bytes() for name in ("cases", "engine") for path in sorted((PACKAGE / name).rglob("*.py"))]
        self.grader_stamp = hashlib.sha256(codec.encode([suite, engine, launchers.secrets is None])).digest()

    def __call__(self, name: str) -> str:
        """Grade one submission, unless this grader has graded these very files into this folder."""
        stamp, submission = None, Submission()
        try:
            submission = open_submission(self.location.of(name), self.suite)
            stamp = hashlib.sha256(codec.encode([self.grader_stamp, submission.files, submission.notes])).hexdigest()
            if self._is_done(name, stamp):
                return name
            report = self._report(submission)
        except NoIsolation:
            raise
        except Exception as error:  # one submission never stops the batch
            report = fault_report(self.suite.name, str(error) if isinstance(error, GraderFault) else repr(error))
        self._save(name, report, submission, stamp)
        return name

    def _is_done(self, name: str, stamp: str) -> bool:
        with contextlib.suppress(FileNotFoundError, UsageError):  # then it is graded again
            earlier = self.folder.results_of(name)["extra_data"]
            return (
                earlier.get("stamp") == stamp and not earlier["grader_fault"] and bool(self.folder.staff_notes_of(name))
            )
        return False

    def _report(self, submission: Submission) -> Report:
        with contextlib.suppress(WorkerKilled):  # the server may have died too, and is then replaced
            return grade(self.suite, submission, self.launchers.get()).report
        return grade(self.suite, submission, self.launchers.get()).report

    def _save(self, name: str, report: Report, submission: Submission, stamp: str | None) -> None:
        located = [cause.location.file for cause in report.causes if cause.location]
        shown = [file for file in dict.fromkeys([*located, *self.suite.templates]) if file in submission.files]
        notes = {
            "causes": list(map(asdict, report.causes)),
            "notes": report.notes,
            "code": {file: submission.text(file)[:MAX_CODE_KEPT] for file in shown},
        }
        for_student, for_staff = self.folder.files_of(name)
        self.folder.output.write({for_staff: json.dumps(notes).encode(), for_student: results_of(report, stamp=stamp)})

    def run(self, names: list[str], processes: int) -> Iterator[str]:
        """Grade them all, and yield each name as it is finished."""
        waiting, suspects = dict.fromkeys(names), 0
        while waiting:
            batch = list(waiting)[: 1 if suspects else None]
            try:
                for name in in_parallel(self, batch, min(processes, len(batch))):
                    del waiting[name]
                    yield name
            except BrokenProcessPool:
                del self.folder.output  # it has not seen what the lost processes wrote
                if len(batch) > 1:
                    suspects = 2 * processes + 1  # those that were under way get a process each
                    continue
                report = fault_report(self.suite.name, "The process that was grading this submission was killed.")
                self._save(batch[0], report, Submission(), None)
                del waiting[batch[0]]
                yield batch[0]
            suspects = max(0, suspects - 1)
