"""pgmgrade kit"""

from argparse import Namespace
from pathlib import Path

from autograder.building.cache import visible_suite
from autograder.building.packages import kit_files
from autograder.building.source import find_source
from autograder.cases.suite import CASES_FILE, read_suite
from autograder.commands.common import write_files
from autograder.engine.errors import UsageError
from autograder.engine.locations import PACKAGE


def run(arguments: Namespace) -> None:
    source, out = find_source(arguments.assignment), arguments.out
    if out.exists() and any(out.iterdir()) and not _is_untouched_kit(out, source.name):
        raise UsageError(f"{out} holds other files, or somebody's work. Give --out a new or empty folder.")
    write_files(out, kit_files(source, source.settings.apply(visible_suite(source))))
    print(f"Wrote the kit for {source.name} to {out}. Zip that folder and give it to students.")


def _is_untouched_kit(folder: Path, name: str) -> bool:
    cases = folder / PACKAGE.name / CASES_FILE
    if not cases.is_file():
        return False
    suite = read_suite(cases)
    files = {folder / file: text for file, text in suite.templates.items()}
    return suite.name == name and all(not path.exists() or path.read_bytes() == text for path, text in files.items())
