"""pgmgrade bundle"""

import secrets
import zipfile
from argparse import Namespace
from pathlib import Path

from autograder.building.cache import full_suite
from autograder.building.packages import bundle_files
from autograder.building.source import Source, find_source
from autograder.cases.suite import Limits, Suite, read_suite
from autograder.commands.common import existing
from autograder.engine.errors import UsageError


def run(arguments: Namespace) -> None:
    source = find_source(arguments.assignment)
    seed = secrets.randbits(128) if arguments.seed is None else arguments.seed
    if arguments.cases_from:
        suite = _on_earlier_instances(source, read_suite(existing(arguments.cases_from, "bundle")), seed)
    else:
        suite = full_suite(source, seed, keep=arguments.seed is not None)
    write_bundle(suite, arguments.out)

    checks = suite.check_names().values()
    print(
        f"Wrote {arguments.out}: {sum(len(part.cases) for part in suite.parts)} cases for {suite.name}.\n"
        "Keep it from students, and keep a copy: only this file gives the same grades again.\n\n"
        "In Gradescope, create a Programming Assignment with these settings, and upload the zip.\n"
        f"  Autograder points   {sum(check.points for check in checks):g}\n"
        "  Base image          Ubuntu 22.04 (the default)\n"
        "  Container           0.5 CPU, 768 MB (the default)"
        + f", or larger for memory_mb: {suite.limits.memory_mb}" * (suite.limits.memory_mb > Limits().memory_mb)
        + f"\n  Timeout             {10 * int(-(-(suite.limits.seconds_in_all + 30) // 600))} minutes"
    )
    if any(check.visibility != "visible" for check in checks):
        print("Some checks are not visible, so students see no total until those are.")


def write_bundle(suite: Suite, path: Path) -> None:
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give --out the name of a zip file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.touch(mode=0o600)
    with zipfile.ZipFile(partial, "w") as archive:
        for name, content in bundle_files(suite).items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_STORED if name.endswith(".gz") else zipfile.ZIP_DEFLATED)
    partial.replace(path)


def _on_earlier_instances(source: Source, earlier: Suite, seed: int) -> Suite:
    """The old instances with today's reference, checks and hints. Only a new family is drawn afresh."""
    from autograder.building.suites import add_hidden, build_visible

    if earlier.name != source.name:
        raise UsageError(f"--cases-from names a bundle of {earlier.name}, not of {source.name}.")
    if earlier.questions and earlier.data_seed != source.settings.data_seed:
        raise UsageError(f"That bundle's students have the data of data_seed {earlier.data_seed}. Set the same one.")
    return source.settings.apply(add_hidden(source, build_visible(source, earlier), seed, earlier))
