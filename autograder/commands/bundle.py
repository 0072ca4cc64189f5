"""pgmgrade bundle"""

import io
import math
import secrets
import zipfile
from argparse import Namespace
from pathlib import Path

from autograder.building.cache import suite_of
from autograder.building.packaging.contents import bundle_files, require_no_solution
from autograder.building.source import Source, find_source
from autograder.cases.suite import Limits, Suite
from autograder.commands.common import existing
from autograder.engine.errors import GraderFault, UsageError
from autograder.engine.files import write_atomically
from autograder.engine.outputs import require_outside_kits, require_replaceable
from autograder.engine.storage.suites import read_suite

SECONDS_TO_START = 30
_ADVICE = "If it is a bundle, nothing else has its secret cases. Give --out a new name."


def run(arguments: Namespace) -> None:
    source, out, seed = find_source(arguments.assignment), arguments.out, arguments.seed
    require_outside_kits(out)
    require_replaceable(out, lambda _: seed is not None, _ADVICE)
    earlier = _earlier_suite(source, arguments.cases_from) if arguments.cases_from else None
    suite = suite_of(
        source, secrets.randbits(128) if seed is None else seed, earlier, keep=seed is not None, for_students=True
    )
    files = bundle_files(suite)
    require_no_solution(source, suite, files, "bundle")
    require_replaceable(out, lambda _: seed is not None and _has_the_same_cases(out, suite), _ADVICE)
    write_atomically(out, _zipped(files), private=True)
    _print_instructions(suite, out)


def _earlier_suite(source: Source, path: Path) -> Suite:
    earlier = read_suite(existing(path, "bundle"))
    if earlier.name not in (source.name, source.assignment.copy_of):
        raise UsageError(f"--cases-from names a bundle of {earlier.name}, not of {source.name}.")
    if earlier.questions and earlier.data_seed != source.settings.data_seed:
        raise UsageError(f"That bundle's students have the data of data_seed {earlier.data_seed}. Set the same one.")
    return earlier


def _has_the_same_cases(path: Path, suite: Suite) -> bool:
    def requests(each: Suite) -> set[bytes]:
        return {case.encoded_request for function in each.functions for case in function.cases}

    try:
        return requests(read_suite(path)) == requests(suite)
    except GraderFault:  # it is no bundle
        return False


def _zipped(files: dict[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_STORED if name.endswith(".gz") else zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _print_instructions(suite: Suite, out: Path) -> None:
    checks, limits = suite.check_names().values(), suite.limits
    larger = f", or larger for memory_mb: {limits.memory_mb}" if limits.memory_mb > Limits().memory_mb else ""
    minutes = 10 * math.ceil((limits.seconds_in_all + SECONDS_TO_START) / 600)
    print(
        f"Wrote {out}: {sum(len(function.cases) for function in suite.functions)} cases for {suite.name}.\n"
        "Keep it from students, and keep a copy: only this file gives the same grades again.\n\n"
        "In Gradescope, create a Programming Assignment with these settings, and upload the zip.\n"
        f"  Autograder points   {sum(check.points for check in checks):g}\n"
        "  Base image          Ubuntu 22.04 (the default)\n"
        f"  Container           0.5 CPU, 768 MB (the default){larger}\n"
        f"  Timeout             {minutes} minutes"
    )
    if suite.has_leaderboard:
        print("  Leaderboard         enabled")
    if any(check.visibility != "visible" for check in checks):
        print("Some checks are not visible, so students see no total until those are.")
