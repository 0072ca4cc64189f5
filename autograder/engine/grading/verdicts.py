"""Turn the trials of all functions into marks and feedback. Each cause is explained once."""

import traceback

import numpy as np

from autograder.cases.display import printable
from autograder.cases.suite import Case, Check, Suite
from autograder.engine.grading import wording
from autograder.engine.grading.diagnosis.callees import broken_callees
from autograder.engine.grading.diagnosis.diagnose import Diagnostician
from autograder.engine.grading.diagnosis.fingerprint import fingerprint
from autograder.engine.grading.trial import Trial
from autograder.engine.reports.report import Report, Verdict
from autograder.engine.sandbox.replies import Failure
from autograder.engine.sandbox.runner import Loading
from autograder.engine.uploads.choosing import Submission


class Examiner:
    def __init__(self, suite: Suite, submission: Submission, loading: Loading, report: Report) -> None:
        self.suite, self.submission, self.loading, self.report = suite, submission, loading, report
        self.examined: list[Trial] = []
        self.said: dict[object, str] = {}  # a hint, or a case's inputs, and the check under which it stands
        self.mistakes: dict[str, set[str]] = {}  # by function

    def add_verdicts(self, trial: Trial) -> None:
        """A function must come after those that it may call."""
        diagnostician, file = Diagnostician(trial), trial.part.target.file
        self.mistakes[trial.part.label] = set()
        for check in trial.part.checks:
            verdict = Verdict(trial.part.name_of(check), check.points, check.visibility)
            self.report.verdicts.append(verdict)
            needed = trial.unmet_need(check)
            if file in self.submission.missing:
                verdict.summary = printable(self.submission.missing[file])
            elif trial.passes(check):
                verdict.passed = True
                verdict.summary = f"Passed on {len(trial.cases_of(check))} cases."
            elif file in self.loading.unusable:
                lines = "".join(f" at line {frame[1]}" for frame in self.loading.unusable[file].frames[-1:])
                verdict.summary = f"{file} has a syntax error{lines}: see the note at the top."
            elif needed and not all(reply.failure and reply.failure.is_absence for reply in trial.replies.values()):
                verdict.summary = f'This counts once "{trial.part.name_of(needed)}" passes.'
                verdict.is_echo = True
            else:
                try:
                    with np.errstate(all="ignore"):
                        self._explain(verdict, needed or check, diagnostician)
                except Exception:  # the mark is decided, and must not depend on finding words for any odd output
                    traceback.print_exc()
                    verdict.summary = "This check failed, and the grader could not describe how. Tell the course staff."
        self.examined.append(trial)

    def _explain(self, verdict: Verdict, check: Check, diagnostician: Diagnostician) -> None:
        trial = diagnostician.trial
        case, facet = trial.first_failure(check)
        reply, kind = trial.replies[case.number], trial.kinds[case.family]
        failure, name = reply.failure, wording.name_of_case(case)
        if not case.visible:
            how = wording.hidden_failure(failure, self.submission, self.suite, kind) if failure else ""
            verdict.summary = f"The visible cases pass, but {name} does not. {how}".strip()
            return
        callees = broken_callees(trial, case, facet, self.examined)
        if failure and failure.is_absence:
            verdict.summary = self._absence(trial, failure, callees)
            return
        stopped = wording.what_stopped(failure, self.suite.limits, kind) if failure else ""
        if failure and failure.kind in ("skipped", "deadline"):
            verdict.summary, verdict.is_echo = stopped, True
            return
        cause = self._cause(verdict, diagnostician, case, facet, callees)
        verdict.summary = f"{stopped} {cause}".strip() or f"{facet} {case.expected[facet].complaint}."
        verdict.case = (trial.part.label, case.number)
        earlier = self._said_under(verdict.case, verdict)
        sections = [
            f"The smallest visible failure is {name}." + (f' Its inputs are under "{earlier}".' if earlier else ""),
            "" if earlier else wording.inputs(case),
            wording.traceback(failure, self.submission, self.suite.libraries)
            if failure
            else wording.comparison(case, facet, reply),
            f"Your code printed:\n{wording.indented(printable(reply.printed, 1000))}" if reply.printed else "",
        ]
        verdict.detail = "\n".join(filter(None, sections)).rstrip()

    def _absence(self, trial: Trial, failure: Failure, callees: list[str]) -> str:
        if failure.types[0] == "NotDefined":
            see_notes = " Some top-level code failed: see the note at the top." * bool(self.loading.failures)
            return f"{printable(failure.message, 300)}.{see_notes}"
        if callees:
            return f"This needs {callees[0]}, which is not implemented yet."
        return f"{trial.part.label} is not implemented yet."

    def _cause(self, verdict: Verdict, diagnostician: Diagnostician, case: Case, facet: str, callees: list[str]) -> str:
        trial, finding = diagnostician.trial, diagnostician.diagnose(case, facet)
        label, failure = trial.part.label, trial.replies[case.number].failure
        for callee in callees * (not failure):
            if inherited := diagnostician.inherited(callee, self.mistakes[callee]):
                verdict.mistake, verdict.is_echo = inherited, True
                return f"This fails only because it calls {callee}. Mend that first."
        # A broken callee can mimic any finding here, unless it is known what that callee does.
        is_own = finding and finding.origin == label and all(self.mistakes[callee] for callee in callees)
        if callees and not is_own:
            is_shared = finding and any(finding.id in self.mistakes[callee] for callee in callees)
            verdict.mistake, verdict.is_echo = finding.id if finding and is_shared else None, True
            return f"This calls {' and '.join(callees)}, whose own checks fail. Mend that first."
        if not failure and (not finding or finding.is_symptom) and label not in self.report.unexplained:
            self.report.unexplained[label] = fingerprint(trial)
        if not finding:
            return ""
        verdict.mistake = finding.id
        self.mistakes[label].add(finding.id)
        self.report.hints.setdefault(finding.id, finding.hint)
        # A known mistake is one idea wherever it is made; a general finding is about one function.
        earlier = self._said_under((finding.id, finding.origin is None and label), verdict)
        return f'The same mistake as under "{earlier}".' if earlier else finding.hint

    def _said_under(self, subject: object, verdict: Verdict) -> str | None:
        """The earlier check that already shows this. If there is none, this check will."""
        earlier = self.said.get(subject)
        if not earlier and verdict.visibility == "visible":
            self.said[subject] = verdict.name
        return earlier
