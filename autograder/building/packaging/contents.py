"""The files of a bundle and of a kit. Both are built from a list of what goes in, so no solution can slip in."""

import re
from importlib import metadata
from pathlib import Path

from autograder.building.source import Source
from autograder.building.templates import blank_files
from autograder.cases.suite import CASES_FILE, Suite
from autograder.engine.errors import UsageError
from autograder.engine.locations import PACKAGE, PROJECT

_SHIPPED = ("__init__.py", "cases/*.py", "engine/**/*.py")
_KIT_FILES = Path(__file__).with_name("kit_files")


def bundle_files(suite: Suite) -> dict[str, bytes]:
    requirements = ["# Installed by setup.sh.", *_pinned(("always", *suite.libraries))]
    return {
        **{name: (PROJECT / name).read_bytes() for name in ("setup.sh", "run_autograder")},
        "requirements.txt": _lines(requirements),
        CASES_FILE: suite.to_bytes(),
        **_engine(),
    }


def kit_files(source: Source, suite: Suite) -> dict[str, bytes]:
    assignment = source.assignment
    readme = (
        (_KIT_FILES / "README.md")
        .read_text("utf-8")
        .format(
            title=assignment.title,
            files=" and ".join(f"`{file}`" for file in suite.templates),
            example=suite.parts[0].label if suite.parts else "question",
            extra=assignment.kit_readme,
            libraries=", ".join(("numpy", *suite.libraries)),
            limits=suite.limits,
        )
    )
    # No versions: an Intel Mac, for one, gets no torch later than 2.2.
    libraries = [pin.partition("==")[0] for pin in _pinned(suite.libraries)]
    old_numpy = ['numpy<2; sys_platform == "darwin" and platform_machine == "x86_64"'] * ("torch" in libraries)
    return {
        **{name: (_KIT_FILES / name).read_bytes() for name in ("check.py", "test_homework.py", "pytest.ini")},
        "README.md": re.sub(r"\n{3,}", "\n\n", readme).encode(),
        "requirements.txt": _lines(["numpy", *old_numpy, *libraries, "psutil", "pytest", "pytest-timeout", "rich"]),
        **{file: text.encode() for file, text in blank_files(source.files).items()},
        **suite.templates,
        f"{PACKAGE.name}/{CASES_FILE}": suite.public().to_bytes(),
        **_engine(),
        **(assignment.kit_files(suite.data_seed) if assignment.kit_files else {}),
    }


def _engine() -> dict[str, bytes]:
    paths = [path for pattern in _SHIPPED for path in sorted(PACKAGE.glob(pattern))]
    return {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}


def _pinned(needs: tuple[str, ...]) -> list[str]:
    lines = Path(__file__).with_name("pins.txt").read_text().splitlines()
    pins = {pin: uses.split() for pin, _, uses in (line.partition("  # ") for line in lines) if uses}
    pinned = [pin for pin, uses in pins.items() if set(uses) & set(needs)]
    for module in sorted(set(needs).difference(*pins.values(), ["numpy"])):
        if module not in metadata.packages_distributions():
            raise UsageError(f"The assignment's library {module} is not installed here, so its version is unknown.")
        pinned += [f"{name}=={metadata.version(name)}" for name in metadata.packages_distributions()[module]]
    return pinned


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
