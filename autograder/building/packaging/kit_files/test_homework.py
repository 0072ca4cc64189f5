"""The checks of check.py, for pytest: one test for each."""

import warnings

import pytest

WHY_NOT = None
try:
    from check import selfcheck

    SUITE = selfcheck.kit_suite()
except SystemExit as reason:
    WHY_NOT = str(reason)
if WHY_NOT:  # out here, so that pytest shows no traceback
    pytest.fail(WHY_NOT, pytrace=False)


@pytest.fixture(scope="module")
def report():
    try:
        report = selfcheck.run(SUITE)
    except SystemExit as reason:
        pytest.exit(str(reason), returncode=2)
    for note in report.notes:
        warnings.warn_explicit(note, UserWarning, "Note", 0)
    return report


@pytest.mark.parametrize("name", SUITE.check_names())
def test_homework(report, name):
    verdict = next(verdict for verdict in report.verdicts if verdict.name == name)
    if not verdict.passed:
        parts = [verdict.output, selfcheck.how_to_reproduce(verdict)]
        pytest.fail("\n".join(filter(None, parts)), pytrace=False)
