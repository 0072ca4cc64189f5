"""Turn the trials of all functions into marks and feedback. Each cause is explained once."""

import hashlib

import numpy as np

from autograder.cases.display import printable
from autograder.cases.expectations import as_numbers
from autograder.cases.suite import Case, Check, Suite
from autograder.diagnosis.diagnose import Diagnostician
from autograder.diagnosis.finding import Finding
from autograder.grading import wording
from autograder.grading.trial import Trial
from autograder.reports.report import Report, Verdict
from autograder.sandbox.replies import Failure
from autograder.sandbox.runner import Loading
from autograder.uploads.choosing import Submission


class Examiner:
    def __init__(self, suite: Suite, submission: Submission, loading: Loading, trials: list[Trial], report: Report):
        self.suite, self.submission, self.loading, self.report = suite, submission, loading, report
        self.trials = {trial.part.label: trial for trial in trials}
        self.said: dict[object, str] = {}  # a hint, or a case's inputs, and the check under which it stands
        self.mistakes: dict[str, set[str]] = {label: set() for label in self.trials}

    def add_verdicts(self, trial: Trial) -> None:
        diagnostician = Diagnostician(trial)
        for check in trial.part.checks:
            verdict = Verdict(trial.part.name_of(check), check.points, check.visibility)
            self.report.verdicts.append(verdict)
            file = trial.part.target.file
            if file in self.submission.missing:
                verdict.summary = printable(self.submission.missing[file])
            elif trial.passes(check):
                verdict.passed = True
                verdict.summary = f"Passed on {len(trial.cases_of(check))} cases."
            elif file in self.loading.unusable:
                verdict.summary = f"{file} is not valid Python."
                verdict.detail = self._traceback(self.loading.unusable[file])
            elif (needed := trial.unmet_need(check)) and not self._is_absent(trial):
                verdict.summary = f'This counts once "{trial.part.name_of(needed)}" passes.'
            else:
                with np.errstate(all="ignore"):
                    self._explain(verdict, trial, check, diagnostician)

    @staticmethod
    def _is_absent(trial: Trial) -> bool:
        return all(reply.failure and reply.failure.is_absence for reply in trial.replies.values())

    def _explain(self, verdict: Verdict, trial: Trial, check: Check, diagnostician: Diagnostician) -> None:
        case, facet = trial.first_failure(check)
        reply, kind = trial.replies[case.number], trial.kinds[case.family]
        failure, name = reply.failure, wording.name_of_case(case)
        if not case.visible:
            how = wording.hidden_failure(failure, self.submission, self.suite.limits, kind) if failure else ""
            verdict.summary = f"The visible cases pass, but {name} does not. {how}".strip()
            return
        if failure and failure.is_absence:
            verdict.summary = self._absence(trial, failure)
            return
        stopped = wording.what_stopped(failure, self.suite.limits, kind) if failure else ""
        cause = self._cause(verdict, trial, case, diagnostician.diagnose(case, facet))
        verdict.summary = " ".join(filter(None, [stopped, cause])) or f"{facet} is wrong."
        verdict.case = (trial.part.label, case.number)
        earlier = self._said_under(verdict.case, verdict)
        sections = [
            f"The smallest visible failure is {name}." + (f' Its inputs are under "{earlier}".' if earlier else ""),
            "" if earlier else wording.inputs(case),
            self._traceback(failure) if failure else wording.comparison(case, facet, reply),
            f"Your code printed:\n{wording.indented(printable(reply.printed, 1000))}" if reply.printed else "",
        ]
        verdict.detail = "\n".join(filter(None, sections)).rstrip()

    def _absence(self, trial: Trial, failure: Failure) -> str:
        if failure.types[0] == "NotDefined":
            see_notes = " Some top-level code failed: see the note at the top." * bool(self.loading.failures)
            return f"{printable(failure.message, 300)}.{see_notes}"
        callees = self._broken_callees(trial, failure)
        if callees:
            return f"This needs {callees[-1]}, which is not implemented yet."
        return f"{trial.part.label} is not implemented yet."

    def _cause(self, verdict: Verdict, trial: Trial, case: Case, finding: Finding | None) -> str:
        label, failure = trial.part.label, trial.replies[case.number].failure
        callees = self._broken_callees(trial, failure)
        if finding and finding.origin in callees and finding.id in self.mistakes[finding.origin]:
            verdict.mistake = finding.id
            return f"This fails only because it calls {finding.origin}. Mend that, and this will pass."
        inherited = finding and any(finding.id in self.mistakes[callee] for callee in callees) and not finding.origin
        if callees and (not finding or finding.is_symptom or inherited):
            verdict.mistake = finding.id if finding and inherited else None
            return (
                f"This calls {' and '.join(callees)}, whose own checks fail. Start there: this may be right as it is."
            )
        if not failure and (not finding or finding.is_symptom):
            self.report.unexplained.setdefault(label, _fingerprint(trial))
        if not finding:
            return ""
        verdict.mistake = finding.id
        self.mistakes[label].add(finding.id)
        self.report.hints.setdefault(finding.id, finding.hint)
        # A known mistake is one idea wherever it is made; a general finding is about one function.
        earlier = self._said_under((finding.id, finding.origin is None and label), verdict)
        return f'The same mistake as under "{earlier}".' if earlier else finding.hint

    def _broken_callees(self, trial: Trial, failure: Failure | None) -> list[str]:
        """The other graded functions that this one was seen to call, and that fail too."""
        called = trial.alone[1].called if trial.alone and not failure else []
        stack = [(frame[0], frame[2]) for frame in failure.frames[1:]] if failure else []
        return [
            label
            for label, other in self.trials.items()
            if other is not trial
            and any(other.wrong[case.number] for case in other.evidence())
            and (
                other.part.target.name in called
                or (other.part.target.file, other.part.target.name.rpartition(".")[2]) in stack
            )
            and (not failure or list(self.trials).index(label) < list(self.trials).index(trial.part.label))
        ]

    def _said_under(self, subject: object, verdict: Verdict) -> str | None:
        """The earlier check that already shows this. If there is none, this check will."""
        earlier = self.said.get(subject)
        if not earlier and verdict.visibility == "visible":
            self.said[subject] = verdict.name
        return earlier

    def _traceback(self, failure: Failure) -> str:
        return wording.traceback(failure, self.submission, self.suite.libraries)


def _fingerprint(trial: Trial) -> str:
    """Equal for two submissions that go wrong in the same way, whatever their code looks like."""
    wrong = [
        (case.number, output)
        for case in trial.evidence()
        for output in trial.part.target.outputs
        if output in trial.wrong[case.number]
    ]
    values = [trial.replies[number].outputs.get(output) for number, output in wrong[:6]]
    # A few small cases and two decimals: more would let rounding part equal mistakes.
    rounded = [value if (array := as_numbers(value)) is None else (array.round(2) + 0.0).tolist() for value in values]
    return hashlib.sha256(ascii((wrong[:6], rounded)).encode()).hexdigest()[:12]
