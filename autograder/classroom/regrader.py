"""Grade a class into a regrade folder."""

import contextlib
import hashlib
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool

from autograder.cases import codec
from autograder.cases.suite import Suite
from autograder.classroom.folder import RegradeFolder
from autograder.classroom.roster import Location
from autograder.engine.errors import GraderFault, NoIsolation, UsageError
from autograder.engine.grading.grader import grade
from autograder.engine.locations import PACKAGE
from autograder.engine.reports.report import fault_report
from autograder.engine.reports.results import write_results
from autograder.engine.sandbox.launchers import LauncherOnDemand
from autograder.engine.uploads.choosing import open_submission
from autograder.pool import in_parallel


class Regrader:
    def __init__(self, suite: Suite, location: Location, folder: RegradeFolder, launchers: LauncherOnDemand) -> None:
        self.suite, self.location, self.folder, self.launchers = suite, location, folder, launchers
        engine = [path.read_bytes() for path in sorted(PACKAGE.rglob("*.py"))]
        self.grader_stamp = hashlib.sha256(codec.encode([suite, engine])).digest()

    def __call__(self, name: str) -> str:
        """Grade one submission, unless this grader has graded these very files into this folder."""
        stamp = None
        try:
            submission = open_submission(self.location.of(name), self.suite)
            inputs = [self.grader_stamp, submission.files, submission.notes, self.launchers.secrets is None]
            stamp = hashlib.sha256(codec.encode(inputs)).hexdigest()
            with contextlib.suppress(OSError, UsageError, KeyError):
                earlier = self.folder.results_of(name)["extra_data"]
                if earlier["stamp"] == stamp and not earlier["grader_fault"]:
                    return name
            report = grade(self.suite, submission, self.launchers.get())
        except NoIsolation:
            raise
        except Exception as error:  # one submission never stops the batch
            report = fault_report(self.suite.name, str(error) if isinstance(error, GraderFault) else repr(error))
        write_results(report, self.folder.file_of(name), stamp=stamp)
        return name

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
                if len(batch) > 1:
                    suspects = 2 * processes + 1  # those that were under way get a process each
                    continue
                report = fault_report(self.suite.name, "The process that was grading this submission was killed.")
                write_results(report, self.folder.file_of(batch[0]))
                del waiting[batch[0]]
                yield batch[0]
            suspects = max(0, suspects - 1)
