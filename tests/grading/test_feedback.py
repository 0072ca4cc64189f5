"""What a student is told. `pgmgrade validate` proves that each known mistake is named."""

import pytest
from support import chain, chain_that, mistakes_of, points_of, solution, suite_of, text_of

TRANSPOSED = ("alpha[:, :, None] + pairwise", "alpha[:, :, None] + pairwise.T")


def test_a_failure_shows_a_minimal_instance_with_expected_beside_actual(graded):
    first = graded({"bilstm_crf.py": chain(*TRANSPOSED)}, only=["log_partition"]).verdicts[0]
    assert "pairwise_score is read as [to, from]" in first.summary
    assert "T = 2, B = 1, M = 2" in first.detail
    assert all(words in first.detail for words in ("self.pairwise_score = [[", "expected  [", "yours     ["))


def test_a_mistake_is_recognised_in_code_of_another_style_and_said_once(graded):
    files = solution("chain-crf", "pairwise_score[i, j] for", "pairwise_score[j, i] for", style="scalar_loops")
    report = graded(files, only=["log_partition"])
    assert mistakes_of(report) == {"pairwise-transposed"}
    assert text_of(report).count("is read as [to, from]") == 1


def test_a_caller_of_a_broken_function_is_told_that_and_others_keep_their_marks(graded):
    report = graded({"bilstm_crf.py": chain(*TRANSPOSED)})
    loss = next(verdict for verdict in report.verdicts if verdict.name == "neg_log_likelihood: values")
    assert loss.summary.startswith("This fails only because it calls log_partition")
    assert (points_of(report, "log_score"), points_of(report, "viterbi_decode")) == (4, 16)


@pytest.mark.parametrize("then", ["return right(self, *arguments).sin()", "raise KeyError"])
def test_an_unknown_mistake_gets_no_hint_but_its_caller_is_pointed_to_it(graded, then):
    report = graded(chain_that("", then=then), only=["log_score", "neg_log_likelihood"])
    assert mistakes_of(report) == set()
    assert "This calls log_score" in report.verdicts[9].summary


def test_a_mistake_that_fits_only_some_of_the_evidence_is_not_named(graded):
    code = chain(*TRANSPOSED, "alpha + stop, dim=1)", "alpha + stop, dim=1) + (len(unary) > 4)")
    assert "pairwise-transposed" not in mistakes_of(graded({"bilstm_crf.py": code}, only=["log_partition"]))


def test_a_mistake_is_named_beside_a_second_one_that_few_cases_show(graded):
    report = graded({"bilstm_crf.py": chain(*TRANSPOSED, "alpha + stop", "alpha")}, only=["log_partition"])
    named = {verdict.name.partition(": ")[2]: verdict.mistake for verdict in report.verdicts}
    assert (named["values"], named["start and stop scores"]) == ("pairwise-transposed", None)


def test_a_callers_own_mistake_is_named_beside_its_callees(graded):
    code = chain("alpha + stop", "alpha", "(log_z - score).mean()", "(score - log_z).mean()")
    assert mistakes_of(graded({"bilstm_crf.py": code})) == {"no-stop", "log-likelihood"}


def test_a_callees_fault_is_not_diagnosed_anew_in_its_caller(graded):
    report = graded({"bilstm_crf.py": chain("self.start_score", "self.start_score.data")})
    assert mistakes_of(report) == {"gradient-cut"}


def test_a_traceback_has_only_the_students_frames(graded):
    files = chain_that("import helper; helper.fail()") | {"helper.py": "import torch\ndef fail():\n    torch.stack([])"}
    detail = graded(files, only=["log_score"]).verdicts[0].detail
    assert 'File "helper.py", line 3, in fail\n    torch.stack([])\nRuntimeError' in detail
    assert detail.count('File "') == 2


@pytest.mark.parametrize(
    ("then", "mistake", "words"),
    [
        ("pass", "returns-none", "None"),
        ("return right(self, *arguments).squeeze()", "wrong-shape", "squeeze()"),
        ("return right(self, *arguments) / len(arguments[0])", "divided-by-size", "divided by T"),
        ("return right(self, arguments[0].detach(), arguments[1])", "gradient-cut", "reaches feature_seq."),
        ("return right(self, *arguments) + 0 * (0 * self.start_score[0]).sqrt()", "gradient-not-finite", "start_score"),
        ("r = right(self, *arguments); y = (0 * r).exp(); y += 1; return r + 0 * y", "gradient-in-place", "in place"),
        ("r = right(self, *arguments); self.stop_score.data += 1; return r", "inputs-overwritten", "stop_score"),
        (
            "return vars(torch).setdefault(str(arguments[0].shape), right(self, *arguments))",
            "depends-on-earlier-calls",
            "",
        ),
    ],
)
def test_general_findings(graded, then, mistake, words):
    report = graded(chain_that("", then=then), only=["log_score"])
    assert mistake in mistakes_of(report)
    assert words in report.hints[mistake]


def test_equal_unexplained_outputs_share_a_fingerprint(graded):
    forms = [
        "right(self, *arguments).sin()",
        "torch.sin(right(self, *arguments).double())",
        "right(self, *arguments).cos()",
    ]
    prints = [graded(chain_that("", then=f"return {form}"), only=["log_score"]).unexplained for form in forms]
    assert prints[0] == prints[1] != prints[2]


@pytest.mark.parametrize("assignment", ["chain-crf", "tree-crf"])
def test_there_are_known_mistakes_for_every_function(assignment):
    own = [{s.mistake for s in part.signatures if s.origin == part.label} for part in suite_of(assignment).parts]
    assert min(map(len, own)) >= 3
    assert len(set.union(*own)) >= 25
