import contextlib
import os
import shutil
import sys
from dataclasses import replace

import pytest
from support import HMM, ROOT, suite_of, write

from autograder.engine.grading.grader import Options, grade
from autograder.engine.sandbox.launchers import new_launcher
from autograder.engine.uploads.choosing import open_submission

# Cases take seconds to build, so all tests and all runs share them, apart from the user's own cache.
os.environ.setdefault("PGMGRADE_CACHE", str(ROOT / ".pytest_cache" / "cases"))
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def launcher():
    with contextlib.closing(new_launcher([] if sys.platform == "linux" else None)) as launcher:
        yield launcher


@pytest.fixture
def hmm(tmp_path):
    """A copy of the guide's example, to change."""
    return shutil.copytree(HMM, tmp_path / "hmm")


@pytest.fixture
def graded(launcher, tmp_path_factory):
    """Grade files given as {name: text}, or a path. `only` keeps some functions, and `altered` changes each."""

    def graded(files, assignment="chain-crf", only=None, search=True, altered=lambda function: function, **limits):
        suite = suite_of(assignment)
        functions = [altered(each) for each in suite.functions if only is None or each.label in only]
        suite = replace(suite, functions=functions, limits=replace(suite.limits, **limits))
        path = write(tmp_path_factory.mktemp("upload"), files) if isinstance(files, dict) else files
        return grade(suite, open_submission(path, suite), launcher, Options(search=search)).report

    return graded
