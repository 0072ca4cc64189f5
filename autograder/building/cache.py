"""Suites for the commands, built once and kept in the user's cache folder."""

import contextlib
import os
import sys
from collections.abc import Callable

from autograder.building.cache_folder import cache_folder
from autograder.building.source import Source
from autograder.cases.suite import Suite, read_suite
from autograder.engine.errors import GraderFault

MOST_FILES_KEPT = 40


def visible_suite(source: Source) -> Suite:
    """Without hidden cases, and before the settings are applied."""

    def build() -> Suite:
        from autograder.building.suites import build_visible

        print(f"Building the cases of {source.name}. This takes some seconds, and only once.", file=sys.stderr)
        return build_visible(source)

    return _cached(f"{source.fingerprint()}-visible", build)


def full_suite(source: Source, seed: int, keep: bool = True) -> Suite:
    """Do not `keep` the cases of a secret seed, which nobody can ask for again."""

    def build() -> Suite:
        from autograder.building.suites import add_hidden

        return add_hidden(source, visible_suite(source), seed)

    return source.settings.apply(_cached(f"{source.fingerprint()}-{seed}", build) if keep else build())


def _cached(key: str, build: Callable[[], Suite]) -> Suite:
    path = cache_folder() / f"cases-{key}.gz"
    with contextlib.suppress(GraderFault):
        return read_suite(path)
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    suite = build()
    with contextlib.suppress(OSError):  # a read-only home only makes the next run slower
        partial = path.with_suffix(f".{os.getpid()}")
        partial.touch(mode=0o600)
        partial.write_bytes(suite.to_bytes())
        partial.replace(path)
        for old in sorted(path.parent.glob("cases-*.gz"), key=os.path.getmtime)[:-MOST_FILES_KEPT]:
            old.unlink()
    return suite
