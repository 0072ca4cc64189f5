"""What each mistake is, in one sentence, and what it cost."""

from dataclasses import replace

from autograder.cases.display import printable
from autograder.cases.facets import Aspect, Facet
from autograder.cases.suite import Case, Function, Suite
from autograder.engine.grading.diagnosis.fingerprint import fingerprint
from autograder.engine.grading.examination import Mistake
from autograder.engine.grading.feedback import failures
from autograder.engine.grading.feedback.examples import name_of_case
from autograder.engine.grading.marking import Charge, Mark
from autograder.engine.grading.trial import Trial, has_property
from autograder.engine.messages import Failure, FailureKind, Place
from autograder.engine.reports.report import Cause, CauseKind, Location
from autograder.engine.uploads.submission import Submission


def witness_of(mistake: Mistake, trial: Trial) -> tuple[Case, Facet] | None:
    """The simplest case that shows it, with a wrong value if it has one."""
    faults = trial.faults()
    own = [number for number in faults if mistake.finding and number in mistake.finding.cases]
    numbers = [number for number in own or faults if trial.function.case(number).visible] or list(faults)
    aspect = Aspect.INPUTS if mistake.finding and mistake.finding.id == "inputs-overwritten" else Aspect.VALUE
    pairs = [(trial.function.case(number), facet) for number in numbers for facet in faults[number]]
    pairs.sort(key=lambda pair: (pair[1].aspect is not aspect, bool(pair[1].view)))
    # Of equally small cases, one of the first check has the least to distract from the mistake.
    as_small = [pair for pair in pairs if _is_like(pair, pairs[0], trial.function)]
    for check in trial.function.checks:
        for case, facet in as_small:
            if case.family in check.families and check.covers(facet):
                return case, facet
    return None


def _is_like(one: tuple[Case, Facet], other: tuple[Case, Facet], function: Function) -> bool:
    is_as_tiny = function.family_of(one[0]).tiny == function.family_of(other[0]).tiny
    return is_as_tiny and one[0].size == other[0].size and one[1] == other[1]


class Describer:
    def __init__(self, suite: Suite, submission: Submission) -> None:
        self.suite, self.submission = suite, submission

    def cause_of(self, charge: Charge, mark: Mark) -> Cause:
        function, trial, mistake = mark.examination.function, mark.examination.trial, charge.mistake
        cause = Cause(CauseKind.UNEXPLAINED, "", [function.label], charge.points, self._location(mistake.place))
        if mistake.shown:
            cause.edit = (mistake.shown.before, mistake.shown.after)
        witness = witness_of(mistake, trial)
        if not witness:
            why = printable(self.submission.missing.get(function.target.file, ""))
            return replace(cause, kind=CauseKind.ABSENT, what=why)
        case, facet = witness
        failure = trial.replies[case.number].failure
        if failure and failure.is_absence and case.visible:
            return replace(cause, kind=CauseKind.ABSENT, what=self._absence(failure, function.label))
        sentences = [self._stop(failure, trial, case)] if failure else []
        if not case.visible:
            sentences.insert(0, f"The visible cases pass, but {name_of_case(case)} does not.")
        if mistake.finding:
            cause.mistake = mistake.finding.id
            sentences.append(mistake.finding.hint)
        elif not failure and case.visible:
            sentences.append(mistake.remark or self._complaint(trial, case, facet))
        if mistake.edit and not (mistake.finding and not mistake.finding.is_vague):
            sentences.append(f"It is one small slip, in {mistake.edit.kind.value}.")
        if not failure and case.visible and not (mistake.finding and mistake.finding.is_known_mistake):
            sentences += self._broken_laws(trial, case, facet)
        cause.kind, cause.group = self._kind(mistake, failure, trial)
        return replace(cause, what=" ".join(sentences))

    def _kind(self, mistake: Mistake, failure: Failure | None, trial: Trial) -> tuple[CauseKind, str]:
        """With what the like mistakes of other students share."""
        if mistake.finding and not mistake.finding.is_vague:
            return CauseKind.NAMED, mistake.finding.id
        if failure:
            is_raised = failure.kind is FailureKind.RAISED
            return CauseKind.CRASH, failures.built_in_type(failure) if is_raised else failure.kind.value
        if mistake.edit:
            return CauseKind.SLIP, mistake.edit.kind.value
        return CauseKind.UNEXPLAINED, fingerprint(trial)

    def _stop(self, failure: Failure, trial: Trial, case: Case) -> str:
        function, family = trial.function, trial.function.family_of(case)
        if case.visible:
            return failures.what_stopped(failure, self.suite, function, family)
        return failures.hidden_failure(failure, self.submission, self.suite, function, family)

    def _absence(self, failure: Failure, label: str) -> str:
        if failure.kind is FailureKind.NOT_DEFINED:
            return f"{printable(failure.message, 300)}."
        innermost = failure.frames[-1].function if failure.frames else label
        if len(failure.frames) > 1:
            return f"This needs {printable(innermost, 80)}, which is not implemented yet."
        return f"{label} is not implemented yet."

    def _complaint(self, trial: Trial, case: Case, facet: Facet) -> str:
        if facet.aspect is Aspect.PROPERTY:
            return trial.function.properties[facet.subject].message
        if facet.aspect is Aspect.INPUTS:
            return "The call changed its inputs."
        return f"{facet.title} {case.facets[facet].complaint}."

    def _broken_laws(self, trial: Trial, case: Case, facet: Facet) -> list[str]:
        function, reply = trial.function, trial.replies[case.number]
        if facet.aspect is not Aspect.VALUE or any(reply.values.get(name) is None for name in function.outputs):
            return []
        laws = [name for name, law in function.properties.items() if law.public]
        return [function.properties[name].message for name in laws if not has_property(function, name, case, reply)]

    def _location(self, place: Place | None) -> Location | None:
        code = place and failures.source_line(self.submission, *place)
        if not (place and code):
            return None
        location = Location(place.file, place.line, self.submission.name_of_place(*place), code)
        if cell := self.submission.cell_at(*place):
            location.in_notebook = (cell.notebook, cell.number, cell.line_within(place.line))
        return location
