"""What a diagnosis yields."""

from dataclasses import dataclass, field

from autograder.cases.facets import Aspect, Facet
from autograder.cases.suite import Case
from autograder.engine.grading.trial import Trial
from autograder.engine.messages import Symptom

Faults = dict[int, list[Facet]]  # by case number


@dataclass(frozen=True)
class Finding:
    id: str
    hint: str
    is_known_mistake: bool = False
    is_vague: bool = False  # it says when the function fails and not why, so an edit may tell more
    symptom: Symptom | None = None  # what to look for in a trace
    cases: tuple[int, ...] = ()  # those that it accounts for, if not all


class Hypothesis:
    """A claim about what a function computes. This one says that it computes what it should."""

    findings: tuple[Finding, ...] = ()

    def unexplained(self, trial: Trial) -> Faults:
        """The faults that would remain if the claim were true."""
        return trial.faults()

    def telling_cases(self, trial: Trial) -> list[Case]:
        """The hidden cases that can bear it out."""
        return [case for case in trial.function.cases if not case.visible]

    def is_borne_out(self, trial: Trial) -> bool:
        return True

    def is_exact(self, trial: Trial) -> bool:
        """Whether it foretells every output, and not just that one is wrong."""
        return True


@dataclass(frozen=True)
class Account:
    hypothesis: Hypothesis = field(default_factory=Hypothesis)
    findings: tuple[Finding, ...] = ()
    is_complete: bool = False  # every fault is accounted for
    is_exact: bool = True

    @property
    def is_firm(self) -> bool:
        """Whether it leaves no room for a further mistake."""
        return self.is_complete and self.is_exact and not any(finding.is_vague for finding in self.findings)


def wrong_outputs(facets: list[Facet]) -> set[str]:
    return {facet.subject for facet in facets if facet.aspect is Aspect.VALUE}
