import itertools

import numpy as np
import pytest
from support import suite_of

from autograder.cases.expectations import Close, Distribution, Each, Equal, Fits, Items, Optimal, Walks


@pytest.mark.parametrize("actual", [[1, 1], (1.0, 1.05), np.ones(2, np.int64)])
def test_any_container_and_dtype_is_close(actual):
    assert Close(np.ones(2), 0.1).accepts(actual)


@pytest.mark.parametrize(
    "actual", [1.0, [1.0], [[1, 1]], [1, np.nan], [1, np.inf], [1, 1.2], ["1", "1"], None, [1, [1]]]
)
def test_nothing_broadcasts_and_nan_never_passes(actual):
    with np.errstate(all="ignore"):
        assert not Close(np.ones(2), 0.1).accepts(actual)
        assert "expected" in Close(np.ones(2), 0.1).contrast(actual)


def test_a_scalar_is_anything_with_one_element():
    assert all(Close(np.array(2.0), 0.1).accepts(actual) for actual in (2, [2.0], np.full((1, 1), 2.0)))


@pytest.mark.parametrize(
    "expectation",
    [
        Close(np.ones((2, 2)), 0.1, normalised=True),
        Equal({"a": {"A", "B"}}),
        Each({"a": Close(np.ones(2), 0.1)}),
        Items([Close(np.ones(2), 0.1), Equal("B")]),
        Distribution(np.eye(2), np.ones(2), 2),
        Walks([[{"A": 1}, {}]], ["A"]),
        Walks([[{0: 1}, {}]], np.zeros((1, 1), int)),
        Fits(np.eye(2), np.ones(2), 1, 1.6, "cost"),
        Optimal(np.eye(2), np.ones(2), np.zeros(2), 0.01, np.ones(2)),
    ],
)
@pytest.mark.parametrize(
    "junk", [None, "A", [], {}, [[], 1], {"a": None}, np.full(2, np.nan), np.zeros((0, 3)), 10**300]
)
def test_junk_is_refused_and_described(expectation, junk):
    with np.errstate(all="ignore"):
        assert not expectation.accepts(junk)
        assert "yours" in expectation.contrast(junk)


def test_the_accepted_viterbi_paths_are_exactly_the_best_ones():
    function = suite_of("chain-crf").functions[-1]
    cases = [case for case in function.cases if "ti" in case.family[:2] and case.size["M"] ** case.size["T"] <= 300]
    ties = 0
    for case in cases:
        weights, walks = case.instance.weights, case.expected.values["state_seq"]
        unary = case.instance.arguments["feature_seq"][:, 0] @ weights["linear_transform.weight"].T
        unary = unary + weights["linear_transform.bias"]
        scores = {
            path: weights["start_score"][path[0]]
            + sum(unary[t, state] for t, state in enumerate(path))
            + sum(weights["pairwise_score"][pair] for pair in itertools.pairwise(path))
            + weights["stop_score"][path[-1]]
            for path in itertools.product(range(case.size["M"]), repeat=case.size["T"])
        }
        best = {path for path, score in scores.items() if score == max(scores.values())}
        assert {path for path in scores if walks.accepts(np.column_stack([path, walks.example[:, 1:]]))} == best
        ties += len(best) > 1
    assert ties >= 10
