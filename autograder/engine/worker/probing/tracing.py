"""Watch one call: which numbers it computes from which, and where it first does something suspect."""

import ast
import contextlib
import math
import sys
from collections.abc import Iterator
from typing import Any

from autograder.engine.messages import Computation, Edit, Place, Reply, Splice, Symptom, Traced
from autograder.engine.worker.calls.arrays import NumPyCall
from autograder.engine.worker.probing import values
from autograder.engine.worker.probing.edits.spot import Observations
from autograder.engine.worker.probing.edits.suggesting import suggested_edits
from autograder.engine.worker.probing.instrumenting import AFTER, BEFORE, SEE, Instrumenter, Site, called_name, span_of
from autograder.engine.worker.probing.leftovers import Leftovers
from autograder.engine.worker.probing.steps import OutOfSteps
from autograder.engine.worker.probing.versions import Version
from autograder.engine.worker.probing.workbench import Unit, Workbench, units_of

MAX_EVALUATIONS = 400_000  # after which the call is ended
MAX_FOLLOWED = 6_000  # after which only the first evaluation of each site is looked at
MAX_COMPUTATIONS = 600
MAX_LINES = 3_000  # of a file that is traced
_MAX_NEW_NUMBERS = 12  # reported of one computation
_COMPUTING = (ast.BinOp, ast.Call, ast.AugAssign, ast.UnaryOp)


class Tracer(contextlib.ExitStack):
    """As a context, it has the instrumented code in place."""

    def __init__(self, workbench: Workbench, splices: list[Splice]) -> None:
        super().__init__()
        self.workbench = workbench
        files = [file for file, source in workbench.loader.sources.items() if source.count("\n") < MAX_LINES]
        self.versions = {file: Version(file, workbench.file(file)[0], splices) for file in files}
        self.observations = {file: Observations() for file in files}
        self.sites: list[Site] = []
        self.times_run: dict[int, int] = {}
        self.evaluations = 0
        self.last_reals: dict[int, list[Any]] = {}  # by site
        self.maker: dict[float, int | None] = {}  # by number, the computation that made it; None for an input
        self.last_sources: dict[int, set[int]] = {}
        self.computations: list[Computation] = []
        self.symptoms: dict[Symptom, list[Place]] = {}
        self.call: NumPyCall | None = None

    def __enter__(self) -> "Tracer":
        self.workbench.loader.builtins.update({SEE: self._see, BEFORE: self._before, AFTER: self._after})
        for file, version in self.versions.items():
            copies = units_of(ast.parse(version.text.source))
            for unit, copy in zip(self.workbench.file(file)[1], copies):
                with contextlib.suppress(Exception):  # a function that cannot be watched still runs
                    self.enter_context(self.workbench.installed(file, unit, self._instrumented(file, copy)))
        return self

    def _instrumented(self, file: str, unit: Unit) -> ast.Module:
        node: Any = unit.node
        instrumenter = Instrumenter(file, self.sites)
        node.decorator_list, node.returns = [], None
        instrumenter.generic_visit(node)
        if node.col_offset:
            holder: Any = ast.parse(f"class {unit.owner or '_'}: pass").body[0]
            holder.body, node = [node], holder
        return ast.Module([node], [])

    @contextlib.contextmanager
    def watching(self, call: NumPyCall) -> Iterator[None]:
        self.leftovers = Leftovers(self.workbench, call.model)
        inputs = [call.instance.arguments, call.instance.weights]
        self.maker = dict.fromkeys(values.numbers_of(list(values.reals_in(inputs, depth=5))))
        self.call = call
        try:
            yield
        finally:
            self.call = None

    def _is_followed(self, index: int) -> bool:
        if not self.call:
            return False
        self.evaluations += 1
        if self.evaluations > MAX_EVALUATIONS:
            raise OutOfSteps
        self.times_run[index] = self.times_run.get(index, 0) + 1
        return self.evaluations < MAX_FOLLOWED or self.times_run[index] == 1

    def _see(self, index: int, value: Any) -> Any:
        if self._is_followed(index):
            site = self.sites[index]
            self.observations[site.file].note_value(span_of(site.node), values.seen(value))
            self._follow(index, value)
            if isinstance(site.node, ast.Call):
                self._look_for_writes(site)
        return value

    def _before(self, index: int, *target: Any) -> None:
        if self._is_followed(index):
            site = self.sites[index]
            if self.times_run[index] <= 2:
                self.observations[site.file].note_scope(span_of(site.node), sys._getframe(1).f_locals)
            self.last_reals[index] = []
            self.last_sources[index] = self._makers_of(values.numbers_of(list(values.reals_in(target))))

    def _after(self, index: int, *target: Any) -> None:
        if self.call and self.evaluations < MAX_FOLLOWED:
            if target:
                self._follow(index, target[0], self.last_sources[index])
            if isinstance(self.sites[index].node, (ast.Assign, ast.AugAssign, ast.Delete)):
                self._look_for_writes(self.sites[index])

    def _makers_of(self, numbers: list[float]) -> set[int]:
        return {maker for number in numbers if (maker := self.maker.get(number)) is not None}

    def _follow(self, index: int, value: Any, sources: set[int] | None = None) -> None:
        site, reals = self.sites[index], list(values.reals_in(value))
        operands = [real for operand in site.operands for real in self.last_reals.get(operand, [])]
        sources = set(sources or ()).union(*(self.last_sources.get(operand, ()) for operand in site.operands))
        numbers = values.numbers_of(reals)
        self._look_for_symptoms(site, reals, numbers, operands)
        new = [number for number in dict.fromkeys(numbers) if number not in self.maker and math.isfinite(number)]
        if new and isinstance(site.node, _COMPUTING) and len(self.computations) < MAX_COMPUTATIONS:
            self.maker.update(dict.fromkeys(new, len(self.computations)))
            sample = new[:: math.ceil(len(new) / _MAX_NEW_NUMBERS)]
            self.computations.append(Computation(self._place(site), index, sample, sorted(sources)))
        self.last_reals[index] = reals
        self.last_sources[index] = self._makers_of(numbers) if reals else sources

    def _look_for_symptoms(self, site: Site, reals: list[Any], numbers: list[float], operands: list[Any]) -> None:
        if not (reals and operands):
            return
        if not all(map(math.isfinite, numbers)) and all(map(math.isfinite, values.numbers_of(operands))):
            self._note(Symptom.NOT_FINITE, site)
        had_gradient = any(getattr(operand, "requires_grad", False) for operand in operands)
        if had_gradient and not any(getattr(real, "requires_grad", False) for real in reals):
            self._note(Symptom.GRADIENT_CUT, site, unless_named=("new_", "_like"))
        names_no_axis = called_name(site.node) == "squeeze" and _has_no_axis(site.node)
        if names_no_axis and values.seen(reals[0]).shape != values.seen(operands[0]).shape:
            self._note(Symptom.AXIS_DROPPED, site)

    def _look_for_writes(self, site: Site) -> None:
        assert self.call
        if Symptom.INPUT_WRITTEN not in self.symptoms and self.evaluations < MAX_FOLLOWED and self.call.overwritten():
            self._note(Symptom.INPUT_WRITTEN, site)
        if Symptom.STATE_KEPT not in self.symptoms and (place := self.leftovers.first_changed(self._place(site))):
            self.symptoms[Symptom.STATE_KEPT] = [place]

    def _note(self, symptom: Symptom, site: Site, unless_named: tuple[str, ...] = ()) -> None:
        is_exempt = any(part in called_name(site.node) for part in unless_named)
        if not is_exempt and self._place(site) not in self.symptoms.get(symptom, []):
            self.symptoms.setdefault(symptom, []).append(self._place(site))

    def _place(self, site: Site) -> Place:
        return self.versions[site.file].place_of(site.node)

    def findings(self, reply: Reply, with_edits: bool) -> Traced:
        functions: list[str] = []
        edits: list[Edit] = []
        for file, version in self.versions.items():
            observations = self.observations[file]
            for unit in units_of(version.text.tree):
                if any(span_of(statement) in observations.scopes for statement in unit.node.body):
                    functions.append(unit.full_name)
                    if with_edits:
                        names = vars(self.workbench.loader.modules[file])
                        edits += suggested_edits(version, unit, observations, names)
        results = self._makers_of(values.numbers_of(list(values.reals_in(reply.values, depth=4))))
        return Traced(self.computations, sorted(results), self.symptoms, functions, edits)


def _has_no_axis(call: ast.Call) -> bool:
    """As in x.squeeze() and torch.squeeze(x)."""
    is_of_a_library = getattr(getattr(call.func, "value", None), "id", "") in ("torch", "np", "numpy")
    return len(call.args) + len(call.keywords) == is_of_a_library
