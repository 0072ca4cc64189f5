import sys
from pathlib import Path

import pytest
from support import SHARED

from autograder.engine.errors import UsageError
from autograder.experiments.data_files import find_splits
from autograder.experiments.trees.preparation import prepare
from autograder.experiments.trees.treebank import flattened, read_trees

TREE = "(S (NP (N Fed)) (VP (V raises) (N rates)))"
RAW_TREEBANKS = SHARED / "data" / "trees-raw"


def read(tmp_path, text):
    (tmp_path / "trees.txt").write_bytes(text.encode())
    return [tree.pformat(margin=sys.maxsize) for tree in read_trees(tmp_path / "trees.txt")]


@pytest.mark.parametrize(
    "text",
    [
        TREE,
        f"({TREE})\n",
        f"\ufeff\r\n( {TREE} )\r\n\r\n",
        f"# a comment\n(TOP {TREE})",
        "(ROOT\n  (S\n    (NP-SBJ-1 (N Fed))\n    (VP (V raises)\n\t(N rates))))\n",
        "( (S (NP=2 (N Fed)) (VP (V raises) (NP (-NONE- *T*-1)) (N rates))) )\n( (-NONE- *) )",
    ],
)
def test_every_form_gives_the_same_tree(tmp_path, text):
    assert read(tmp_path, text) == [TREE]


def test_wide_nodes_are_binarised_to_the_left_and_reading_again_changes_nothing(tmp_path):
    expected = r"(NP (@NP (@NP (-LRB- -LRB-) (SYM \)) (NP|<A-B> (N β2))) (-RRB- -RRB-))"
    assert read(tmp_path, r"(NP (-LRB- -LRB-) (SYM \) (NP|<A-B> (N β2)) (-RRB- -RRB-))") == [expected]
    assert read(tmp_path, expected) == [expected]


def test_nodes_are_numbered_in_post_order(tmp_path):
    read(tmp_path, TREE + "\n(N Hello)")
    assert list(map(flattened, read_trees(tmp_path / "trees.txt"))) == [
        (["Fed", "raises", "rates"], [1, 5, 4, 4, 5, -1], ["N", "NP", "V", "N", "VP", "S"]),
        (["Hello"], [-1], ["N"]),
    ]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (TREE[:-1], "lacks 1"),
        (TREE + ")", "outside any tree"),
        ("Fed raises rates", "outside any tree"),
        ("(S (NP) (V raises))", "needs a label"),
        ("(S ((N Fed)) (V raises))", "needs a label"),
        ("(S Fed (V raises))", "'Fed' needs a node of its own"),
        pytest.param("(S " * 100_000, "200 deep", id="deep"),
        pytest.param("(S" + " (N a)" * 300 + ")", "once binarised", id="wide"),
        pytest.param("(S" + " (N a)" * 100_000 + ")", "2,000 nodes", id="huge"),
    ],
)
def test_a_malformed_tree_is_reported_with_its_file_and_line(tmp_path, line, problem):
    with pytest.raises(UsageError, match=rf"trees.txt, line 3: .*{problem}"):
        read(tmp_path, f"{TREE}\n\n{line}\n{TREE}\n")


def test_files_without_trees_are_refused(tmp_path):
    with pytest.raises(UsageError, match="holds no trees"):
        read(tmp_path, "\n")
    with pytest.raises(UsageError, match="Cannot read"):
        list(read_trees(tmp_path / "absent"))
    (tmp_path / "latin").write_bytes(b"(N a)\n(N caf\xe9)")
    with pytest.raises(UsageError, match="line 2: this is not UTF-8"):
        list(read_trees(tmp_path / "latin"))


def test_preparing_splits_without_loss_or_overlap(tmp_path):
    lines = [f"(N word{number})" for number in range(26)]
    (tmp_path / "raw.mrg").write_text("\n".join([*lines, TREE]))
    sizes = prepare([tmp_path], tmp_path / "out", [10, 1, 2], max_words=2, seed=0)
    assert list(sizes.values()) == [20, 2, 4]
    assert sorted(line for path in sizes for line in path.read_text().splitlines()) == sorted(lines)
    with pytest.raises(UsageError, match="among the files to read"):
        prepare([tmp_path], tmp_path / "out", [10, 1, 2], max_words=2, seed=0)


@pytest.mark.skipif(not RAW_TREEBANKS.is_dir(), reason="needs the real treebanks")
def test_published_treebanks_come_out_clean_and_binary():
    nodes = [node for path in RAW_TREEBANKS.iterdir() for tree in read_trees(path) for node in tree.subtrees()]
    assert max(map(len, nodes)) == 2
    assert {node.label() for node in nodes if "-" in node.label() or node.label() == "ROOT"} == {"-LRB-", "-RRB-"}


@pytest.mark.parametrize(
    ("names", "others"),
    [
        (["ptb-train-10000.txt", "ptb-dev-1000.txt", "ptb-test-2000.txt"], ["README.md", "._ptb-train-10000.txt"]),
        (["eng.train", "eng.testa", "eng.testb"], []),
        (["Train.txt", "valid.txt", "test.txt"], []),
        (["a-train.conll", "a-dev.conll", "a-test.conll"], ["b-dev.iob2", "b-test.iob2"]),
    ],
)
def test_splits_are_recognised_by_name(tmp_path, names, others):
    for name in names + others:
        (tmp_path / name).touch()
    assert [path.name for path in find_splits(tmp_path, {}).values()] == names


def test_a_missing_or_ambiguous_split_names_the_option_that_settles_it(tmp_path):
    for name in ("a-train", "b-train", "test"):
        (tmp_path / name).touch()
    with pytest.raises(UsageError, match=r"a-train, b-train.*--train"):
        find_splits(tmp_path, {})
    with pytest.raises(UsageError, match="--dev"):
        find_splits(tmp_path, {"train": Path("mine")})
