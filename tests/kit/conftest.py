import functools

import pytest
from kit_support import HMM
from support import suite_of, write

from autograder.building.packaging.contents import kit_files
from autograder.building.source import find_source


@functools.cache
def files_of_kit(assignment):
    return kit_files(find_source(str(assignment)), suite_of(assignment))


@pytest.fixture
def kit_of(tmp_path):
    return lambda assignment: write(tmp_path / "my homework é", files_of_kit(assignment))


@pytest.fixture
def kit(kit_of):
    return kit_of(HMM)
