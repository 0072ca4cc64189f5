"""pgmgrade templates"""

from argparse import Namespace

from autograder.building.cache import suite_of
from autograder.building.generated import generated_files
from autograder.building.source import built_in
from autograder.engine.locations import PROJECT, built_in_names
from autograder.engine.outputs import OutputFolder


def run(_: Namespace) -> None:
    files = {}
    for source in map(built_in, built_in_names()):
        for path, text in generated_files(source, suite_of(source, for_students=True)).items():
            files[path.relative_to(PROJECT).as_posix()] = text.encode()
    OutputFolder(PROJECT).write(files)
    print("\n".join(f"Wrote {name}" for name in files))
