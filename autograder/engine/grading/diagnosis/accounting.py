"""Try the explanations of a function's faults, the most specific first."""

from collections.abc import Iterator

from autograder.cases.display import listed
from autograder.cases.expectations import as_numbers
from autograder.cases.facets import INPUTS, Aspect
from autograder.cases.suite import Case, Suite
from autograder.engine.grading.diagnosis import conduct, known, limits, repairs
from autograder.engine.grading.diagnosis.finding import Account, Faults, Finding, Hypothesis, wrong_outputs
from autograder.engine.grading.trial import Trial

_OF_VALUES = (Aspect.VALUE, Aspect.PROPERTY)


class _EarlierCalls(Hypothesis):
    findings = (conduct.EARLIER_CALLS,)

    def unexplained(self, trial: Trial) -> Faults:
        return {} if trial.is_right_alone else trial.faults()


def account_for(trial: Trial, suite: Suite) -> Account:
    """From the visible cases. Where nothing accounts for all faults, the account holds what is known of some."""
    if trial.is_right():
        return Account(is_complete=True)
    accounts = []
    for hypothesis in _hypotheses(trial, suite):
        accounts.append(under(hypothesis, trial, suite))
        if accounts[-1].is_firm:
            return accounts[-1]
    # A known mistake is named even if something else is wrong too.
    named = [each for each in accounts if any(finding.is_known_mistake for finding in each.findings)]
    complete = [each for each in named or accounts if each.is_complete]
    if complete:
        return min(complete, key=lambda each: cost_of(each.findings, suite))
    return next((each for each in accounts if each.findings), Account(findings=tuple(_observations(trial))))


def _hypotheses(trial: Trial, suite: Suite) -> Iterator[Hypothesis]:
    if trial.is_right_alone:
        yield _EarlierCalls()
    if not any(limits.is_attempted(trial, output) for output in trial.function.outputs):
        return
    yield from known.recognise(trial, suite)
    if repaired := repairs.repair(trial):
        yield repaired
    yield Hypothesis()
    for finding, rearranging in repairs.rearrangements(trial):
        yield from known.recognise(trial, suite, rearranging, finding)


def under(hypothesis: Hypothesis, trial: Trial, suite: Suite) -> Account:
    """The hypothesis, with findings for whatever it leaves, on all the cases that have been run."""
    faults, findings = hypothesis.unexplained(trial), list(hypothesis.findings)
    if overwritten := conduct.overwritten(trial, faults):
        findings.append(overwritten)
    is_plainly_known = isinstance(hypothesis, known.Known) and not hypothesis.rearranging
    if is_plainly_known and (cut := conduct.no_gradient_at_all(trial)):
        findings.append(cut)
    failing = [trial.function.case(number) for number in sorted(faults) if faults[number] != [INPUTS]]
    in_values = [case for case in failing if any(facet.aspect in _OF_VALUES for facet in faults[case.number])]
    if any(trial.function.is_ordinary(case) for case in in_values) or not _has_ordinary_cases(trial, in_values):
        vague = limits.partly_right(trial, faults) if not findings or findings == [overwritten] else []
        vague += _other_output(trial, hypothesis, faults)
        vague += _few_families(trial, in_values) if is_plainly_known else []
        best = sorted(vague, key=lambda finding: suite.costs[finding.id])[:1]
        return Account(hypothesis, (*findings, *best), is_complete=bool(best))
    confined, left = limits.confined(trial, in_values)
    families = {trial.function.case(number).family for finding in confined for number in finding.cases}
    in_gradients = [case for case in failing if case not in in_values and case.family not in families]
    if in_gradients and (not confined or any(trial.function.is_ordinary(case) for case in in_gradients)):
        confined.append(conduct.gradient(trial, in_gradients))
    return Account(hypothesis, (*findings, *confined), not left, hypothesis.is_exact(trial))


def _has_ordinary_cases(trial: Trial, failing: list[Case]) -> bool:
    """Without any, to pass them all says nothing."""
    return not failing or any(trial.function.is_ordinary(case) for case in trial.evidence())


def _other_output(trial: Trial, hypothesis: Hypothesis, faults: Faults) -> list[Finding]:
    """A hypothesis that accounts for one output may leave another wrong."""
    if not hypothesis.findings or any(finding.is_vague for finding in hypothesis.findings):
        return []
    return list(limits.right_outputs(trial, faults))


def _few_families(trial: Trial, failing: list[Case]) -> list[Finding]:
    """The same mistake in other code may give other numbers in some respect, and so may a small second one."""
    families = list(dict.fromkeys(f'"{case.family}"' for case in failing))
    if len(families) > known.MAX_CONTRADICTED * len(trial.function.families):
        return []
    hint = f"On cases of the kind {listed(families, 3)}, the results differ in a further way."
    return [Finding("differs-further", hint, is_vague=True, cases=tuple(case.number for case in failing))]


def cost_of(findings: tuple[Finding, ...], suite: Suite) -> float:
    return sum(suite.costs[finding.id] for finding in findings)


def _observations(trial: Trial) -> Iterator[Finding]:
    """True things to say of a function that nothing accounts for."""
    faults = trial.faults()
    case = trial.function.case(min(faults))
    reply = trial.replies[case.number]
    if reply.failure:
        return
    for output in sorted(wrong_outputs(faults[case.number])):
        if all(each.values.get(output, 0) is None for each in trial.replies.values() if not each.failure):
            yield Finding("returns-none", f"{output} is None. Is the code finished, and does it end in a return?")
            return
        if limits.has_wrong_shape(trial, case, output) and (array := as_numbers(reply.values[output])) is not None:
            hint = repairs.shape_hint(output, array, case.expected.values[output].shape or (), case)
            yield Finding("wrong-shape", hint, is_vague=True)
            return
