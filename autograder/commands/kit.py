"""pgmgrade kit"""

from argparse import Namespace
from pathlib import Path

from autograder.building.cache import suite_of
from autograder.building.packaging.contents import kit_files, require_no_solution
from autograder.building.source import find_source
from autograder.cases.display import listed
from autograder.commands.common import say
from autograder.engine.errors import UsageError
from autograder.engine.outputs import OutputFolder, files_in

_HARMLESS = (".DS_Store", "Thumbs.db")


def run(arguments: Namespace) -> None:
    source, out = find_source(arguments.assignment), OutputFolder(arguments.out)
    suite = suite_of(source, for_students=True)
    files = kit_files(source, suite)
    require_no_solution(source, suite, files, "kit")
    if others := _other_files(out, files):
        raise UsageError(
            f"{out.path} holds other files, or somebody's work ({listed(others, 3)}), and all of it would go to "
            "students. Give --out a new or empty folder."
        )
    out.write(files)
    out.remove_all_but(files)
    if left_out := sorted(source.files.keys() - files.keys()):
        say(f"Left out {listed(left_out)}: no template imports it. To hand one out, name it in given_files.")
    print(f"Wrote the kit for {source.name} to {out.path}. Zip that folder and give it to students.")


def _other_files(out: OutputFolder, files: dict[str, bytes]) -> list[str]:
    """All but this kit's files and an earlier kit's, and the caches that running the self-check leaves."""
    present = files_in(out.path) if out.path.exists() else {}
    was_a_kit = "check.py" in out.hashes and "key.md" not in out.hashes

    def belongs(name: str, content: bytes) -> bool:
        path = Path(name)
        is_cache = path.suffix == ".pyc" and (
            path.parts[0] == "autograder" or path.name.startswith(("check.", "test_"))
        )
        if is_cache or path.parts[0] == ".pytest_cache" or path.name in _HARMLESS:
            return True
        return content == files.get(name) or (out.is_ours(name, content) and was_a_kit)

    return [name for name, content in present.items() if not belongs(name, content)]
