"""Who gets which marks."""

import pytest
from support import POINTS, ROOT, chain, chain_that, mistakes_of, points_of, solution, suite_of, text_of


@pytest.mark.parametrize("assignment", POINTS)
def test_the_reference_gets_full_marks(graded, assignment):
    report = graded(ROOT / "reference" / assignment, assignment)
    assert (report.score, report.max_score, report.notes) == (POINTS[assignment], POINTS[assignment], [])


@pytest.mark.parametrize("assignment", POINTS)
def test_the_template_gets_nothing_and_is_told_so(graded, assignment):
    report = graded(ROOT / "student_template" / assignment, assignment)
    assert (report.score, report.notes) == (0, [])
    for verdict in report.verdicts:
        assert ("Not answered yet" if verdict.name.startswith("question") else "not implemented yet") in verdict.output


@pytest.mark.parametrize("assignment", ["chain-crf", "tree-crf", "exact-inference"])
def test_each_function_meets_a_hundred_different_instances_and_each_check_has_hidden_ones(assignment):
    for part in suite_of(assignment).parts:
        assert len({case.encoded_request for case in part.cases}) >= 100
        for check in part.checks:
            assert any(not case.visible and case.family in check.families for case in part.cases)


@pytest.mark.parametrize("assignment", POINTS)
def test_whatever_is_compared_counts_in_some_check(assignment):
    for part in suite_of(assignment).parts:
        for case in part.cases:
            for facet in (facet for facet in case.expected if " (" not in facet):
                assert any(case.family in c.families and c.covers(facet) for c in part.checks), (case.family, facet)


def test_following_the_equations_alone_keeps_most_points_and_says_why_once(graded):
    ends = ("self.start_score, self.stop_score", "0 * self.start_score.detach(), 0 * self.stop_score.detach()")
    report = graded({"bilstm_crf.py": chain(*ends * 3)})
    assert report.score == 35
    assert mistakes_of(report) == {"no-start-or-stop"}
    assert text_of(report).count("The handout's equations have neither") == 1


@pytest.mark.parametrize(
    ("old", "new", "points"),
    [
        (" if other != node", "", 2),  # the upward pass alone is right
        ("return variable_beliefs, factor_beliefs", "return variable_beliefs, None", 4.75),
        ("return variable_beliefs,", "return variable_beliefs.log_softmax(1),", 3.75),
        (" if factors else pairwise", "", 9.25),  # only one-node trees fail
    ],
)
def test_partial_belief_propagation_earns_partial_marks(graded, old, new, points):
    report = graded(solution("tree-crf", old, new), "tree-crf", only=["belief_propagation"])
    assert report.score == points


def test_a_stub_earns_nothing(graded):
    assert graded(chain_that("", then="return torch.zeros(arguments[0].shape[1])"), only=["log_score"]).score == 0


def test_a_table_of_the_visible_answers_earns_nothing(graded):
    part = suite_of("chain-crf").parts[1]
    table = {
        repr([array.tolist() for array in (*case.instance.arguments.values(), *case.instance.weights.values())]): True
        for case in part.cases
        if case.visible
    }
    names = list(part.cases[0].instance.weights)
    lookup = f"""
        key = repr([x.tolist() for x in (*arguments, *map(self.get_parameter, {names}))])
        if key not in open("table.txt").read(): return torch.zeros(arguments[0].shape[1])
    """
    report = graded(chain_that(lookup) | {"table.txt": "\n".join(table)}, only=["log_score"])
    assert report.score == 0
    assert "The visible cases pass, but a hidden case" in report.verdicts[0].output


def test_a_missing_file_costs_only_its_own_functions_and_their_callers(graded):
    files = solution("tree-crf")
    assert graded({"baseline_template.py": files["baseline_template.py"]}, "tree-crf").score == 5
    report = graded({"lstm_crf_template.py": files["lstm_crf_template.py"]}, "tree-crf")
    assert (report.score, points_of(report, "LSTM_CRF.potentials")) == (17, 0)  # its class builds an Encoder


@pytest.mark.parametrize(
    "code",
    [
        "torch.set_grad_enabled(False)",
        "torch.set_default_dtype(torch.float64)",
        "import sys; sys.stdout.close(); sys.setrecursionlimit(200)",
        "print('x' * 100_000)",
        "open('debug.log', 'a').write('called')",
        "import threading; t = threading.Thread(target=print); t.start(); t.join()",
    ],
)
def test_side_effects_of_a_right_function_cost_nothing(graded, code):
    assert graded(chain_that(code, "viterbi_decode"), only=["log_score", "viterbi_decode"]).score == 20
