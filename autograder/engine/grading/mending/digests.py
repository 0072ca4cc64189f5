"""Tell quickly whether an edit has turned a function's outputs into those of a known mistake."""

import bisect

import numpy as np

from autograder.cases.expectations import numbers_in
from autograder.cases.suite import Case, Function
from autograder.engine.grading.diagnosis.finding import Account
from autograder.engine.messages import Reply


def digest_of(reply: Reply) -> float:
    """One number for all its values, whatever the order of a dict's keys."""
    total = 0.0
    for value in reply.values.values():
        numbers = np.abs(numbers_in(value))
        weights = np.ones(len(numbers)) if isinstance(value, dict) else np.sqrt(np.arange(1, len(numbers) + 1))
        total += float(numbers @ weights)
    return -1.0 if np.isnan(total) else total


class Digests:
    """Of the known mistakes on one case. Once a pair is recognised, only its two halves are worth reaching."""

    def __init__(self, function: Function, case: Case, account: Account) -> None:
        named = {finding.id for finding in account.findings if finding.is_known_mistake}
        self.digests: list[float] = []
        for signature in function.signatures:
            stored = signature.outputs.get(case.number)
            is_worthwhile = set(signature.mistakes) < named if account.is_firm else len(signature.mistakes) == 1
            if stored and is_worthwhile and all(gist is not None for _, gist in stored.values()):
                self.digests.append(digest_of(Reply({output: gist for output, (_, gist) in stored.items()})))
        self.digests.sort()

    def __contains__(self, digest: float) -> bool:
        margin = 2e-5 * (1 + abs(digest))
        index = bisect.bisect_left(self.digests, digest - margin)
        return index < len(self.digests) and self.digests[index] <= digest + margin
