"""pgmgrade key"""

import tempfile
from argparse import Namespace
from pathlib import Path

from autograder.building.answer_key import key_files
from autograder.building.cache import suite_of
from autograder.building.source import find_source
from autograder.commands.common import existing
from autograder.engine.outputs import OutputFolder, files_in, require_outside_kits


def run(arguments: Namespace) -> None:
    source, out = find_source(arguments.assignment), OutputFolder(arguments.out)
    require_outside_kits(out.path)
    out.require_room_for(["key.md"])
    data = existing(arguments.data, "corpus") if arguments.data else None
    with tempfile.TemporaryDirectory() as pictures:  # an author's hook writes as it likes, so not into --out
        files = key_files(source, suite_of(source), data, Path(pictures))
        out.write(files_in(Path(pictures)) | files)
    print(f"Wrote {out.path / 'key.md'}.")
