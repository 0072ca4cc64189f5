import pytest
from support import suite_of, write
from upload_forms import HMM

from autograder.engine.uploads.choosing import open_submission


@pytest.fixture
def hmm(graded):
    """Grade an upload of the small assignment, which has 10 points. A string is the file hmm.py."""

    def hmm(files, search=False):
        return graded({"hmm.py": files} if isinstance(files, str) else files, HMM, search=search)

    return hmm


@pytest.fixture
def opened(tmp_path_factory):
    """What would be graded, where the choice of files is all that matters."""

    def opened(files, assignment=HMM):
        path = write(tmp_path_factory.mktemp("upload"), files) if isinstance(files, dict) else files
        return open_submission(path, suite_of(assignment))

    return opened
