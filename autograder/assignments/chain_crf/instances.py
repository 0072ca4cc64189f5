"""Random chains, and what is right for them."""

import math
from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

from autograder.authoring import (
    GRADIENT_OF,
    Expectations,
    Instance,
    Walks,
    generators,
    normal_numbers,
    offsets,
    rounding,
    whole_numbers,
)

Range = tuple[int, int]
VOCABULARY = 5
END_SCORES = ("start_score", "stop_score")  # leave none, for a model without them


@st.composite
def chains(
    draw: st.DrawFn,
    arguments: tuple[str, ...],
    T: Range = (2, 8),
    B: Range = (2, 4),
    M: Range = (2, 5),
    square: bool = False,
    tiny: bool = False,
    ends: bool = False,
    signs: tuple[int, ...] = (),
    cycles: bool = False,
) -> Instance:
    """With `ends` the start and stop scores are not zero, and with `signs` all potentials get large offsets."""
    steps, batch, states = (draw(st.integers(*bounds)) for bounds in (T, B, M))
    if square:
        steps = batch = states
    numbers = whole_numbers(draw) if tiny else normal_numbers(draw, draw(st.sampled_from([1.0, 0.3, 2.0])))
    width = math.ceil(states / 2) if tiny or cycles else 2
    from_words = "obs_seq" in arguments

    # In tiny instances the features are the unary potentials, so that a student can follow them by hand.
    weight = np.eye(states, 2 * width, dtype=np.float32) if tiny or cycles else numbers(states, 2 * width) / 2
    bias, pairwise = numbers(states), numbers(states, states)
    end_scores = {name: numbers(states) if ends else np.zeros(states, np.float32) for name in END_SCORES}
    features = np.zeros((steps, batch, 2 * width), np.float32)
    if not from_words:
        features += numbers(*features.shape) if tiny else normal_numbers(draw)(*features.shape)
    if cycles:  # every path that follows the cycle is a best one, and no two of them share a state
        order = draw(st.permutations(range(states)))
        pairwise, bias = np.zeros_like(pairwise), np.zeros_like(bias)
        pairwise[order, np.roll(order, 1)] = 3
        features = np.broadcast_to(features[:, :, :1].round(), features.shape).copy()
    if signs:
        generator = draw(generators())
        weight[:, 0] = 1
        features[:, :, 0] = offsets(generator, signs, steps, batch)
        pairwise += offsets(generator, signs)
        if from_words:
            bias += offsets(generator, signs)
        if ends:
            for scores in end_scores.values():
                scores += offsets(generator, signs)

    weights = {"linear_transform.weight": weight, "linear_transform.bias": bias, "pairwise_score": pairwise}
    weights |= end_scores
    embedding = 1 if tiny else 3
    if from_words:
        weights |= {"embedding.weight": numbers(VOCABULARY, embedding)}
        for direction in ("", "_reverse"):
            weights |= lstm_weights(normal_numbers(draw, 0.5) if not tiny else numbers, embedding, width, direction)

    def indices(count: int) -> np.ndarray:
        if tiny:
            return np.array([[draw(st.integers(0, count - 1)) for _ in range(batch)] for _ in range(steps)], np.int64)
        return draw(generators()).integers(count, size=(steps, batch))

    counts = {"obs_seq": VOCABULARY, "state_seq": states}
    values = {name: indices(counts[name]) if name in counts else features for name in arguments}
    return Instance(values, {"T": steps, "B": batch, "M": states}, (VOCABULARY, states, embedding, width), weights)


def lstm_weights(numbers: Callable[..., np.ndarray], inputs: int, width: int, direction: str) -> dict[str, np.ndarray]:
    shapes = {"weight_ih": (inputs,), "weight_hh": (width,), "bias_ih": (), "bias_hh": ()}
    return {f"lstm.{name}_l0{direction}": numbers(4 * width, *shape) for name, shape in shapes.items()}


def tolerance(instance: Instance) -> float:
    """Messages grow to the sum of each step's largest potentials, and are rounded at each step."""
    weights, steps = {name: np.abs(array) for name, array in instance.weights.items()}, instance.size["T"]
    width = weights["linear_transform.weight"].shape[1]
    features = np.abs(instance.arguments.get("feature_seq", np.ones((steps, 1, width))))  # an LSTM's are below 1
    unary = features @ weights["linear_transform.weight"].T + weights["linear_transform.bias"]
    ends = sum(weights[name].max() for name in END_SCORES)
    return rounding(unary.max(2).sum(0).max() + steps * weights["pairwise_score"].max() + ends, steps + 1)


def spare_unused_ends(instance: Instance, expected: Expectations) -> Expectations:
    """The handout's equations have no start or stop score, so where both are zero, following them is enough."""
    if any(instance.weights[name].any() for name in END_SCORES):
        return expected
    spared = [GRADIENT_OF + name for name in END_SCORES]
    return {facet: expectation for facet, expectation in expected.items() if facet not in spared}


def any_best_path(instance: Instance, expected: Expectations) -> Expectations:
    """Accept each path whose every transition lies on a path that is within rounding of the best."""
    weights = {name: array.astype(np.float64) for name, array in instance.weights.items()}
    pairwise = weights["pairwise_score"]
    unary = instance.arguments["feature_seq"] @ weights["linear_transform.weight"].T + weights["linear_transform.bias"]
    unary[0] += weights.get("start_score", 0)
    unary[-1] += weights.get("stop_score", 0)
    before, after = unary.copy(), unary.copy()  # the best score up to a state, and from it on
    for t in range(1, len(unary)):
        before[t] += (before[t - 1, :, :, None] + pairwise).max(1)
        after[-1 - t] += (pairwise + after[-t, :, None, :]).max(2)

    columns = []
    for sequence, good_enough in enumerate(after[0].max(1) - tolerance(instance)):
        places = {(-1, 0): 0}  # (position, state), numbered as they are met
        moves: list[dict[int, int]] = [{}]
        firsts = [(-1, 0, state) for state in np.flatnonzero(after[0, sequence] >= good_enough).tolist()]
        through = before[:-1, sequence, :, None] + pairwise + after[1:, sequence, None, :]
        for t, state, following in firsts + np.argwhere(through >= good_enough).tolist():
            if (t + 1, following) not in places:
                places[t + 1, following] = len(moves)
                moves.append({})
            moves[places[t, state]][following] = places[t + 1, following]
        columns.append(moves)
    return expected | {"state_seq": Walks(columns, expected["state_seq"].value.astype(np.int64))}
