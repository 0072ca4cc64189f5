"""settings.yaml: the one place for a TA's points, visibility and limits."""

import difflib
import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from autograder.cases.suite import Limits, Suite
from autograder.engine.errors import UsageError

SETTINGS_FILE = "settings.yaml"
VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")


@dataclass(frozen=True)
class Settings:
    based_on: str | None = None
    data_seed: int = 0
    attempts_per_day: int | None = None
    limits: dict[str, Any] = field(default_factory=dict)
    checks: dict[str, dict[str, Any]] = field(default_factory=dict)

    def apply(self, suite: Suite) -> Suite:
        _known("check", self.checks, suite.check_names())
        parts = [
            replace(part, checks=[replace(c, **self.checks.get(part.name_of(c), {})) for c in part.checks])
            for part in suite.parts
        ]
        questions = [replace(question, **self.checks.get(question.name, {})) for question in suite.questions]
        limits = replace(suite.limits, **self.limits)
        return replace(suite, parts=parts, questions=questions, limits=limits, attempts_per_day=self.attempts_per_day)


def read_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    import yaml

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            keys = [str(key.value) for key, _ in node.value]
            for key in keys:  # YAML would silently keep the last
                _require(keys.count(key) == 1, f"{key} is set twice")
            return super().construct_mapping(node, deep)

    try:
        with path.open("rb") as stream:
            given = _section("setting", yaml.load(stream, Loader), [setting.name for setting in fields(Settings)])
    except yaml.YAMLError as error:
        raise UsageError(f"{SETTINGS_FILE} is not valid YAML: {error}") from error
    limits = _section("limit", given.get("limits"), asdict(Limits()))
    entries = _section("check", given.get("checks"), None)
    checks = {name: _section(f"setting of {name}", entry, ("points", "visibility")) for name, entry in entries.items()}
    for name, value in limits.items():
        _require_number(name, value, least=1, whole=name == "memory_mb")
    for name, check in checks.items():
        _require_number(f'the points of "{name}"', check.get("points", 0), least=0)
        shown = check.get("visibility", "visible")
        _require(
            shown in VISIBILITIES, f'the visibility of "{name}" is {shown!r}, not one of {", ".join(VISIBILITIES)}'
        )
    _require_number("data_seed", given.get("data_seed", 0), least=0, whole=True)
    _require_number("attempts_per_day", given.get("attempts_per_day", 1), least=1, whole=True)
    return replace(Settings(**given), limits=limits, checks=checks)


def settings_text(suite: Suite, built_in: bool) -> str:
    """A settings file that lists everything, with its present value."""
    lines = [
        "# Give this file's folder as ASSIGNMENT to any command. A line that you delete keeps its default.",
        *[f"based_on: {suite.name}"] * built_in,
        "",
        "# Another seed gives a new term's data, where the assignment has any. Rebuild both the kit and the bundle.",
        f"data_seed: {suite.data_seed}",
        "# Graded attempts in any 24 hours, on Gradescope. null is no limit.",
        f"attempts_per_day: {json.dumps(suite.attempts_per_day)}",
        "",
        "# Seconds are CPU time or sleep, but seconds_in_all is by the clock: keep it under Gradescope's timeout.",
        "limits:",
        *(f"  {name}: {value:g}" for name, value in asdict(suite.limits).items()),
        "",
        f"# Visibility is one of {', '.join(VISIBILITIES)}.",
        "checks:",
        *(
            f"  {json.dumps(name)}: {{points: {check.points:g}, visibility: {check.visibility}}}"
            for name, check in suite.check_names().items()
        ),
    ]
    return "\n".join(lines) + "\n"


def _section(what: str, value: Any, names: Iterable[str] | None) -> dict[str, Any]:
    _require(value is None or isinstance(value, dict), f"expected lines of the form `{what}: value`, not {value!r}")
    _known(what, value or {}, (value or {}) if names is None else names)
    return {name: item for name, item in (value or {}).items() if item is not None}


def _known(what: str, given: Iterable[str], names: Iterable[str]) -> None:
    for name in given:
        near = difflib.get_close_matches(str(name), list(map(str, names)), 1)
        _require(name in names, f'there is no {what} "{name}"' + "".join(f' (is it "{other}"?)' for other in near))


def _require_number(name: str, value: Any, least: int, whole: bool = False) -> None:
    is_number = type(value) in ((int,) if whole else (int, float)) and least <= value < math.inf
    _require(is_number, f"{name} must be a {'whole ' * whole}number of at least {least}, not {value!r}")


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise UsageError(f"{SETTINGS_FILE}: {problem}.")
