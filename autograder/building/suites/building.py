"""Build an assignment's cases.

Visible cases come from a fixed seed, so a kit and a bundle share them, with the known mistakes' examples and
outputs. Only the hidden cases depend on the secret seed.
"""

from __future__ import annotations

import contextlib
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from types import ModuleType, SimpleNamespace

import numpy as np

from autograder.authoring import Function
from autograder.building import solutions
from autograder.building.drawing import draw, simplicity, stable_seed
from autograder.building.expecting import Oracle, precise_torch
from autograder.building.signatures import Drawn, minimal_examples, signature
from autograder.building.source import Source
from autograder.building.templates import answers_text, blank_files
from autograder.cases import codec
from autograder.cases.calls import OVERWRITTEN, Instance, Target
from autograder.cases.suite import ANSWERS_FILE, Case, Check, Kind, Limits, Part, Suite
from autograder.engine.errors import UsageError
from autograder.engine.locations import REFERENCE, built_in_names
from autograder.engine.worker.calling import Caller
from autograder.pool import CAN_FORK, available_cores, in_parallel

SECONDS_FOR_ALL_FUNCTIONS = 200  # twice this, on half a CPU, leaves room in ten minutes
MOST_SECONDS_PER_FUNCTION = 40
CASES_PER_GRADIENT = 3


@contextlib.contextmanager
def reference_of(source: Source) -> Iterator[dict[str, ModuleType]]:
    needs_torch = any(function.tensors for function in source.assignment.functions)
    with precise_torch(needs_torch), solutions.imported(source.files) as modules:
        yield modules


def namespace(modules: dict[str, ModuleType]) -> SimpleNamespace:
    return SimpleNamespace(**{name: value for module in modules.values() for name, value in vars(module).items()})


def build_visible(source: Source, earlier: Suite | None = None) -> Suite:
    """A suite without hidden cases. Families that `earlier` has keep its instances."""
    assignment = source.assignment
    wrong = list(solutions.wrong_solutions(source))
    templates = blank_files(source.files)
    with reference_of(source) as modules, np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # mistakes overflow, and fail to converge
        parts = _for_each_function(source, lambda function: _visible_part(source, function, modules, wrong, earlier))
        questions = assignment.questions(namespace(modules), source.settings.data_seed) if assignment.questions else []
    if questions:
        templates[ANSWERS_FILE] = answers_text(assignment.questions_preface, questions)
    graded = {part.target.file for part in parts} | {ANSWERS_FILE}
    others = [name for name in built_in_names() if name != source.name]
    return Suite(
        source.name,
        {file: text.encode() for file, text in templates.items() if file in graded},
        tuple(assignment.libraries),
        parts,
        questions,
        Limits(seconds_per_function=min(MOST_SECONDS_PER_FUNCTION, SECONDS_FOR_ALL_FUNCTIONS // max(1, len(parts)))),
        data_seed=source.settings.data_seed,
        foreign_files={
            p.name: name for name in others for p in (REFERENCE / name).glob("*.py") if p.name not in graded
        },
    )


def add_hidden(source: Source, suite: Suite, seed: int, earlier: Suite | None = None) -> Suite:
    parts = {part.target.name: part for part in suite.parts}

    def with_hidden(function: Function) -> Part:
        part = parts[function.name]
        taken = {codec.encode(case.instance) for case in part.cases}
        drawn = _draw(function, stable_seed("hidden", seed), taken, _kept(earlier, function, visible=False))
        oracle = Oracle(function, part.target, modules[part.target.file])
        return replace(part, cases=part.cases + _cases(oracle, drawn, first=len(part.cases) + 1))

    with reference_of(source) as modules:
        return replace(suite, parts=_for_each_function(source, with_hidden))


def _for_each_function(source: Source, build: Callable[[Function], Part]) -> list[Part]:
    functions = source.assignment.functions
    cores = min(available_cores(), len(functions))
    if not CAN_FORK or cores < 2:  # strategies cannot be pickled
        return list(map(build, functions))
    parts = dict(in_parallel(lambda index: (index, build(functions[index])), range(len(functions)), cores))
    return [parts[index] for index in range(len(functions))]


def _import_only(files: solutions.Files) -> dict[str, ModuleType]:
    with solutions.imported(files) as modules:
        return modules


def _label(source: Source, name: str) -> str:
    """A class's name is left out when there is just the one."""
    owners = {function.name.rpartition(".")[0] for function in source.assignment.functions}
    return name.rpartition(".")[2] if len(owners) == 1 else name


def _visible_part(
    source: Source,
    function: Function,
    modules: dict[str, ModuleType],
    wrong: list[solutions.WrongSolution],
    earlier: Suite | None,
) -> Part:
    target = Target(
        solutions.file_of(function.name, source.files),
        function.name,
        tuple(function.outputs),
        function.tensors,
        function.tensors and function.differentiable,
        tuple(function.zero_state),
        tuple(other.name for other in source.assignment.functions if other is not function),
    )
    oracle = Oracle(function, target, modules[target.file])
    callers = [
        (variant, Caller(_import_only(variant.files)[target.file], target, double=True))
        for variant in wrong
        if variant.mistake.hint and variant.function in (function.name, *function.calls)
    ]
    taken: set[bytes] = set()
    kept = _kept(earlier, function, visible=True)
    drawn = _draw(function, None, taken, kept)
    if not kept:
        own = [caller for variant, caller in callers if variant.function == function.name]
        drawn += minimal_examples(oracle, own, drawn, taken)
    cases = _cases(oracle, drawn, first=1)
    signatures = [
        signature(variant, caller, _label(source, variant.function), function, cases) for variant, caller in callers
    ]
    kinds = [Kind(f.name, f.patience, f.one_model, f.extreme, f.ties or f.tiny) for f in function.families]
    checks = [_completed(check, function, cases) for check in function.checks]
    return Part(_label(source, function.name), target, kinds, checks, cases, signatures, function.size_hints)


def _kept(earlier: Suite | None, function: Function, visible: bool) -> dict[str, list[Instance]]:
    kept: dict[str, list[Instance]] = {}
    for part in earlier.parts if earlier else ():
        for case in part.cases:
            if part.target.name == function.name and case.visible == visible:
                kept.setdefault(case.family, []).append(case.instance)
    return kept


def _draw(function: Function, secret: int | None, taken: set[bytes], kept: dict[str, list[Instance]]) -> Drawn:
    drawn = []
    for family in function.families:
        count = family.visible if secret is None else family.hidden
        seed = stable_seed(secret, function.name, family.name)
        instances = kept.get(family.name) or draw(family.instances, count, seed, taken)
        drawn += [(family.name, instance) for instance in instances]
    return drawn


def _cases(oracle: Oracle, drawn: Drawn, first: int) -> list[Case]:
    tiny = {family.name for family in oracle.function.families if family.tiny}
    ordered = sorted(drawn, key=lambda entry: (entry[0] not in tiny, simplicity(entry[1])))
    cases, seen = [], Counter[str]()
    for number, (family, instance) in enumerate(ordered, first):
        seen[family] += 1
        # A backward pass doubles the cost of a call, and a wrong gradient is wrong on nearly all of a family.
        encoded = oracle.encoded_case(instance, with_gradients=seen[family] % CASES_PER_GRADIENT == 1)
        cases.append(Case(number, family, first == 1, instance.size, *encoded, instance.withheld))
    return cases


def _completed(check: Check, function: Function, cases: list[Case]) -> Check:
    """The check with its defaults spelt out. One that names nothing real would pass everybody."""
    names = [family.name for family in function.families]
    check = replace(check, families=tuple(check.families or names), on=tuple(check.on or function.outputs))
    facets = {facet for case in cases if case.family in check.families for facet in case.expected}
    unknown = [family for family in check.families if not any(case.family == family for case in cases)]
    unknown += [name for name in check.on if not any(map(replace(check, on=(name,)).covers, facets))]
    unknown += [check.needs] * (check.needs not in (None, *(other.title for other in function.checks)))  # type: ignore[list-item]
    if check.on == (OVERWRITTEN,) and not check.needs:
        raise UsageError(
            f'The check "{check.title}" of {function.name} would pass a stub. Give it needs="another check".'
        )
    if unknown:
        raise UsageError(
            f'The check "{check.title}" of {function.name} names "{unknown[0]}", which has no visible case.'
        )
    return check
