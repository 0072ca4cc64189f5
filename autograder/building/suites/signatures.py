"""What known mistakes add to the visible cases: a minimal example of each, and its outputs."""

from typing import Any

from autograder.authoring import Function
from autograder.building.drawing import minimal, simplicity
from autograder.building.expecting import Oracle
from autograder.building.solutions import WrongSolution
from autograder.cases import codec
from autograder.cases.calls import Instance, Target
from autograder.cases.expectations import as_numbers, is_finite
from autograder.cases.suite import Case, Signature, output_of
from autograder.engine.worker.calling import Caller

MOST_NUMBERS_IN_A_SIGNATURE = 500

Drawn = list[tuple[str, Instance]]  # each with the name of its family


def _run_wrongly(caller: Caller, instance: Instance) -> dict[str, Any]:
    try:
        return caller.values(instance)
    except Exception:  # a mistake may well raise on some instances
        return {}


def _wrong_outputs(outputs: dict[str, Any], expected: dict[str, Any], target: Target) -> set[str]:
    return {
        name
        for facet, expectation in expected.items()
        if (name := output_of(facet)) in target.outputs and name in outputs and not expectation.accepts(outputs[name])
    }


def minimal_examples(oracle: Oracle, callers: list[Caller], drawn: Drawn, taken: set[bytes]) -> Drawn:
    """For each mistake a minimal instance that exposes it, unless one as small was found for another."""
    known: dict[bytes, dict[str, Any]] = {}
    examples: Drawn = []

    for caller in callers:

        def exposes(instance: Instance, caller: Caller = caller) -> bool:
            key = codec.encode(instance)
            known[key] = known.get(key) or oracle.values(instance)
            return bool(_wrong_outputs(_run_wrongly(caller, instance), known[key], oracle.target))

        for family in (family for family in oracle.function.families if family.tiny):
            showing = [i for name, i in drawn + examples if name == family.name and exposes(i)]
            if not showing:
                continue
            least = min(simplicity(instance)[0] for instance in showing)
            if not any(simplicity(i)[0] == least and exposes(i) for name, i in examples if name == family.name):
                example = minimal(family.instances, exposes)
                if example and codec.encode(example) not in taken:
                    taken.add(codec.encode(example))
                    examples.append((family.name, example))
            break
    return examples


def signature(variant: WrongSolution, caller: Caller, origin: str, function: Function, cases: list[Case]) -> Signature:
    """Mistakes are many, so they are spared the slow cases, and a callee's run on just two of each family."""
    chosen = []
    for family in function.families:
        own = [case for case in cases if case.family == family.name and family.patience < 2]
        chosen += own if variant.function == function.name else own[-2:]
    return Signature(variant.mistake.id, variant.mistake.hint or "", origin, _outputs(caller, chosen))


def _outputs(caller: Caller, cases: list[Case]) -> bytes:
    stored: dict[str, dict[int, tuple[bool, Any]]] = {name: {} for name in caller.target.outputs}
    for case in cases:
        outputs = _run_wrongly(caller, case.instance)
        wrong = _wrong_outputs(outputs, case.expected, caller.target)
        for name in stored.keys() & outputs.keys():
            numbers = as_numbers(outputs[name])
            is_telling = is_finite(outputs[name]) and (numbers is None or numbers.size <= MOST_NUMBERS_IN_A_SIGNATURE)
            stored[name][case.number] = (name in wrong, outputs[name] if is_telling else None)
    return codec.encode(stored)
