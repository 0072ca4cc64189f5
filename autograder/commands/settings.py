"""pgmgrade settings"""

from argparse import Namespace

from autograder.building.cache import visible_suite
from autograder.building.settings import SETTINGS_FILE, settings_text
from autograder.building.source import find_source
from autograder.commands.common import write_files
from autograder.engine.errors import UsageError


def run(arguments: Namespace) -> None:
    source, path = find_source(arguments.assignment), arguments.out / SETTINGS_FILE
    if path.exists():
        raise UsageError(f"{path} exists already. Edit it, or delete it first.")
    if not source.is_built_in and arguments.out.resolve() != source.folder:
        raise UsageError(f"The settings of your own assignment go in its folder: use --out {arguments.assignment}.")
    text = settings_text(source.settings.apply(visible_suite(source)), source.is_built_in)
    write_files(arguments.out, {SETTINGS_FILE: text.encode()})
    print(f"Wrote {path}. Edit it, then give {arguments.out} as ASSIGNMENT to any command.")
