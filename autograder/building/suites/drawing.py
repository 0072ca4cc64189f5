"""Instances from Hypothesis: random ones, and the simplest that shows a mistake."""

import contextlib
import hashlib
from collections.abc import Callable
from typing import Any
from unittest import mock

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.internal.conjecture import providers
from hypothesis.strategies import SearchStrategy

from autograder.building.cache_folder import cache_folder
from autograder.cases import codec
from autograder.cases.calls import Instance
from autograder.engine.errors import GraderFault

MAX_SHRINKING_CALLS = 40
_ROUNDS = 4


class _Exposed(Exception):
    pass


class _Enough(BaseException):
    """Ends a Hypothesis run, which an ordinary exception would not."""


def stable_seed(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:16], "big")


def simplicity(instance: Instance) -> tuple[int, int, bytes]:
    """A sort key: fewer numbers first, then more zeros."""
    encoded = codec.encode(instance)
    return len(encoded), int(np.count_nonzero(np.frombuffer(encoded, np.uint8))), encoded


def draw(instances: SearchStrategy[Instance], count: int, seed: int, taken: set[bytes]) -> list[Instance]:
    """Up to `count` different instances, none of them in `taken`, to which they are added."""
    drawn: list[Instance] = []
    for attempt in range(_ROUNDS):
        examples: list[Instance] = []
        if len(drawn) < count:
            _run(examples.append, instances, stable_seed(seed, attempt), count - len(drawn) + 1, [Phase.generate])
        # Every run starts with the simplest instance, whatever the seed, so that one is a last resort.
        last_resort = examples[:1] if attempt == _ROUNDS - 1 else []
        for instance in examples[1:] + last_resort:
            if len(drawn) < count and (encoded := codec.encode(instance)) not in taken:
                taken.add(encoded)
                drawn.append(instance)
    return drawn


def minimal(instances: SearchStrategy[Instance], exposes: Callable[[Instance], bool]) -> Instance | None:
    """The simplest instance that Hypothesis finds, within a fixed number of calls, for which `exposes` holds."""
    found: list[Instance] = []
    calls = 0

    def test(instance: Instance) -> None:
        nonlocal calls
        calls += bool(found)
        if calls > MAX_SHRINKING_CALLS:
            raise _Enough
        if exposes(instance):
            found.append(instance)
            raise _Exposed

    with contextlib.suppress(_Exposed, _Enough):
        _run(test, instances, 0, 100, [Phase.generate, Phase.shrink])
    return min(found, key=simplicity, default=None)


def _run(test: Callable[[Instance], None], instances: Any, number: int, examples: int, phases: list[Phase]) -> None:
    @seed(number)
    @settings(
        settings.get_profile("default"),  # not the profile that Hypothesis picks by itself on a CI machine
        max_examples=examples,
        phases=phases,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(instances)
    def run(instance: Instance) -> None:
        test(instance)

    set_hypothesis_home_dir(cache_folder() / "hypothesis")  # and not the working folder
    # Hypothesis mixes in literals from whichever local modules are imported. Without those, a seed fixes the draws.
    if not hasattr(providers.HypothesisProvider, "_maybe_draw_constant"):
        raise GraderFault(
            f"Hypothesis {hypothesis.__version__} has no _maybe_draw_constant to switch off, so a seed might not fix "
            "the cases. Install an earlier version, and update drawing.py."
        )
    with mock.patch.object(providers.HypothesisProvider, "_maybe_draw_constant", lambda *_, **__: None):
        run()
