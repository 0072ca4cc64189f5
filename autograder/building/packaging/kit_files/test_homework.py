"""The checks of check.py, for pytest: one test for each."""

import pytest

from autograder.engine.entry import selfcheck

SUITE = selfcheck.kit_suite()


@pytest.fixture(scope="module")
def report():
    return selfcheck.run(SUITE)


@pytest.mark.parametrize("name", SUITE.check_names())
def test_homework(report, name):
    verdict = next(verdict for verdict in report.verdicts if verdict.name == name)
    if not verdict.passed:
        parts = [*report.notes, verdict.output, selfcheck.how_to_reproduce(verdict)]
        pytest.fail("\n".join(filter(None, parts)), pytrace=False)
