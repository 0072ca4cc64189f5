"""pgmgrade templates"""

from argparse import Namespace

from autograder.building.cache import visible_suite
from autograder.building.generated import generated_files
from autograder.building.source import built_in
from autograder.engine.locations import PROJECT, built_in_names


def run(_: Namespace) -> None:
    for source in map(built_in, built_in_names()):
        for path, text in generated_files(source, visible_suite(source)).items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
            print(f"Wrote {path.relative_to(PROJECT)}")
