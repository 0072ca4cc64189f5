"""What is graded is what the author gave: each argument with its dtype and nesting, each gradient, each weight."""

import textwrap

import pytest
from support import HMM, solution, write

CHECKS = """
import numpy as np
from autograder.authoring import *

def instance(random):
    real = lambda *shape: random.normal(size=shape)
    return {instance}

family = Family("all", generators().map(instance), visible=4, hidden=4)
checks = [Check("all", 1, on={on})]
ASSIGNMENT = Assignment("Test", [Function({name!r}, ["out"], [family], checks, {options})])
"""


@pytest.fixture
def marks(graded, tmp_path):
    """Of the reference, and of each variant in which an old text is replaced by a new one."""

    def marks(instance, head, body, *variants, on='["out"]', options=""):
        name = "Model.f" if "class" in head else "f"
        block = textwrap.indent(f"# BEGIN SOLUTION\n{body}\n# END SOLUTION\n", " " * (8 if "class" in head else 4))
        code = f"import numpy as np, torch\n{head}\n{block}" if "tensors=False" not in options else f"{head}\n{block}"
        checks = CHECKS.format(instance=instance, on=on, name=name, options=options)
        write(tmp_path, {"checks.py": checks, "reference/work.py": code})
        solutions = [code, *(code.replace(old, new) for old, new in variants)]
        assert len(set(solutions)) == len(solutions)
        return [graded({"work.py": each}, tmp_path, search=False).verdicts[0].passed for each in solutions]

    return marks


def test_every_tensor_in_a_dict_or_a_list_has_its_gradient_checked(marks):
    instance = 'Instance({"named": {"a": real(2), "b": real(2)}, "listed": [real(2), (real(2), 3)]})'
    body = 'return named["a"] * named["b"] + listed[0] * listed[1][0] * listed[1][1]'
    cuts = [(part, f"{part}.detach()") for part in ('named["b"]', "listed[0]", "listed[1][0]")]
    assert marks(instance, "def f(named, listed):", body, *cuts, on="[GRADIENTS]") == [True, False, False, False]


@pytest.mark.parametrize("options", ["tensors=False", "differentiable=False"])
def test_arguments_keep_their_dtypes(marks, options):
    instance = 'Instance({"x": real(3), "index": random.integers(3, size=5).astype(np.int32), "mask": real(3) > 0})'
    body = 'assert "int32" in str(index.dtype) and "bool" in str(mask.dtype)\nreturn (x * mask)[index]'
    assert marks(instance, "def f(x, index, mask):", body, ("x * mask", "x"), options=options) == [True, False]


def test_weights_and_arrays_in_the_constructor_reach_a_numpy_class(marks):
    instance = 'Instance({"x": real(2)}, constructor=(real(2),), weights={"w": real(2)})'
    head = "class Model:\n    def __init__(self, b):\n        self.w, self.b = 0 * b, b\n    def f(self, x):"
    variants = ("self.w * x", "0 * x"), ("+ self.b", "")
    options = "tensors=False, tolerance=0"
    assert marks(instance, head, "return self.w * x + self.b", *variants, options=options) == [True, False, False]


@pytest.mark.parametrize("draw", ["np.random.default_rng().random()", "__import__('random').Random().random()"])
def test_code_that_draws_from_the_system_always_gets_the_same_mark(graded, draw):
    files = solution(HMM, "np.log(scale).sum()", f"np.log(scale).sum() + ({draw} < 0.1)")
    first, second = (graded(files, HMM) for _ in range(2))
    assert first.verdicts == second.verdicts and first.score < 10


@pytest.mark.parametrize(
    "draw", ["np.random.random()", "__import__('random').random()", "np.random.default_rng().random()"]
)
@pytest.mark.parametrize("chance", [0.02, 0.005])
def test_code_that_is_wrong_at_random_is_caught(graded, draw, chance):
    assert graded(solution(HMM, "np.log(scale).sum()", f"np.log(scale).sum() + ({draw} < {chance})"), HMM).score < 10


def test_a_random_initial_state_does_not_hide_other_draws(graded):
    files = solution(
        "chain-crf", "return self.lstm(", "return (1 + (torch.rand(()) < 0.005)) * self.lstm(", style="course_buffers"
    )
    assert graded(files, only=["neg_log_likelihood"]).score < 4
