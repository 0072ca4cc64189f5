import pytest
from support import ROOT, suite_of

from autograder.engine.grading.typed import add_typed_verdicts
from autograder.engine.reports.report import Report
from autograder.engine.uploads.choosing import Submission


def marked(text, assignment="exact-inference", public=False):
    report, suite = Report(assignment), suite_of(assignment)
    content = text.encode() if isinstance(text, str) else text
    add_typed_verdicts(suite.public() if public else suite, Submission({"answers.txt": content}), report)
    return [verdict.name.split()[1][:-1] for verdict in report.verdicts if verdict.passed], report.notes


@pytest.mark.parametrize(
    ("key", "line"),
    [
        ("5f", "5f = 294"),
        ("5f", "Q5(F): 2.94e2  # by hand"),
        ("5f", "\ufeff5f = 294.0\r\n"),
        ("5f", "5f = Z = 294"),
        ("5b", "5b = [114 66]"),
        ("5b", "5b = (114,66)"),
        ("5b", "5b \uff1d 114\uff0c66"),
        ("5e", "5e =\n[[36, 192],\n [18, 48]]"),
        ("4b", "4b = {e,h,d,b}, {B, F, E, H}"),
        ("4b", "4b = befh and BDEH"),
        ("4b", "4b = B D E H, B E F H"),
        ("4b", '4b = [{"B","D","E","H"}, {"B","E","F","H"}]'),
        ("4b", "4b = B,D,E,H; B,E,F,H"),
        ("4c", "4c = The second one."),
        ("4c", "4c = 2"),
        ("4d", "4d = 20"),
        ("11", "11 = 'YES'"),
    ],
)
def test_forms_that_people_type(key, line):
    assert marked(line) == ([key], [])


@pytest.mark.parametrize("typed", ["0.21", ".207", "0.207107", "2.1e-1", "c < 0.21", "21%", "2.07 x 10^-1", "29/140"])
def test_two_significant_digits_are_enough(typed):
    assert marked(f"3.3 = {typed}", "sparse-models") == (["3.3"], [])


@pytest.mark.parametrize("typed", ["0.2", "0.22", "0.2288", "-0.21", "1e308"])
def test_a_wrong_number_is_wrong_and_the_notes_do_not_say_so(typed):
    assert marked(f"3.3 = {typed}", "sparse-models") == ([], [])


@pytest.mark.parametrize(
    "line", ["4b = BDEH", "4b = BDEH, BEFH, ABD", "4d = 100", "4d = 9", "5b = 66, 114", "5f = 295"]
)
def test_wrong_answers(line):
    assert marked(line) == ([], [])


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("typed", ["about 300", "29,4", "nan", "1e999", "1/0", "1\n5f = 2"])
def test_an_unreadable_answer_is_named_and_costs_only_itself(typed, public):
    passed, notes = marked(f"5a = 1, 2\n5f = {typed}\n11 = yes", public=public)
    assert passed == ["5a", "11"]
    assert len(notes) == 1 and f"line {2 + typed.count('5f')}, question 5f" in notes[0]


def test_a_stray_line_is_named():
    assert marked("5f = 294\n5g = 1") == (
        ["5f"],
        ['answers.txt, line 2 was ignored: "5g = 1" is not "question = answer".'],
    )


def test_utf_16_gets_a_message():
    assert "UTF-8" in marked("5f = 294".encode("utf-16"))[1][0]


def test_a_kit_accepts_any_readable_answer():
    assert marked("5f = 1", public=True) == (["5f"], [])


@pytest.mark.parametrize("assignment", ["exact-inference", "sparse-models"])
def test_typed_answers_are_shown_only_after_publishing(assignment):
    assert {question.visibility for question in suite_of(assignment).questions} == {"after_published"}
    passed, _ = marked((ROOT / "reference" / assignment / "answers.txt").read_text(), assignment)
    assert len(passed) == len(suite_of(assignment).questions)
