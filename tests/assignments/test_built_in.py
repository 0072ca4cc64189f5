"""The built-in assignments. `pgmgrade validate`, which CI runs, grades every style and every known mistake."""

import random
import re
from dataclasses import replace

import pytest
from hypothesis import strategies as st
from nltk import Tree
from support import POINTS, ROOT, SHARED, pgmgrade, solution, suite_of, write

from autograder.assignments.tree_crf.instances import problems
from autograder.building.generated import generated_files
from autograder.building.source import find_source
from autograder.building.suites import add_hidden, build_visible
from autograder.engine.grading.grader import grade
from autograder.engine.uploads.choosing import open_submission


def depth(parents):
    depths = [1] * len(parents)
    for node in reversed(range(len(parents) - 1)):
        depths[node] = depths[parents[node]] + 1
    return max(depths)


@pytest.mark.parametrize("assignment", POINTS)
def test_the_templates_are_fresh(assignment):
    files = generated_files(find_source(assignment), suite_of(assignment))
    assert {path: path.read_text("utf-8") for path in files} == files, "run `pgmgrade templates`"
    assert set((ROOT / "student_template" / assignment).glob("*.*")) <= set(files)


@pytest.mark.parametrize("assignment", ["chain-crf", "tree-crf"])
def test_there_are_five_styles_and_each_gets_full_marks(graded, assignment):
    scores = [graded(solution(assignment, style=style), assignment).score for style in find_source(assignment).styles]
    assert len(scores) >= 5 and set(scores) == {POINTS[assignment]}


def test_the_trees_are_in_post_order_and_have_the_shapes_of_real_ones():
    for part in suite_of("tree-crf").parts:
        trees = [case.instance.arguments["parents"] for case in part.cases]
        for parents in trees:
            waiting = []
            for node in range(len(parents)):
                assert parents.count(node) <= 2
                assert all(parents[waiting.pop()] == node for _ in range(parents.count(node)))
                waiting.append(node)
            assert waiting == [len(parents) - 1] and parents[-1] == -1
        assert {1, 40} <= set(map(depth, trees)) and max(map(depth, trees)) <= 100
        assert [1, 2, -1] in [parents[-3:] for parents in trees] or [1, -1] in trees


@pytest.mark.skipif(not (SHARED / "data/trees").is_dir(), reason="needs the treebank")
def test_the_tree_checks_pass_on_real_trees(launcher, tmp_path):
    def parents_of(line):
        tree = Tree.fromstring(line)
        nodes = [place for place in tree.treepositions("postorder") if isinstance(tree[place], Tree)]
        return [nodes.index(place[:-1]) if place else -1 for place in nodes]

    lines = (SHARED / "data/trees/craft-train-10000.txt").read_text("utf-8").splitlines()
    by_size = sorted(lines, key=lambda line: line.count("("))
    real = [parents_of(line) for line in (by_size[0], *by_size[-3:], *random.Random(0).sample(lines, 40))]
    source = find_source("tree-crf")
    functions = [
        replace(
            function,
            families=[
                replace(function.families[1], instances=problems(function.name, st.sampled_from(real)), visible=3)
            ],
            checks=[replace(check, families=()) for check in function.checks],
        )
        for function in source.assignment.functions
    ]
    vars(source)["assignment"] = replace(source.assignment, functions=functions, mistakes=[])
    suite = add_hidden(source, build_visible(source), 0)
    for files in (source.files, solution("tree-crf"), solution("tree-crf", style="recursive")):
        assert grade(suite, open_submission(write(tmp_path, files), suite), launcher).score == 25


@pytest.mark.parametrize(
    ("assignment", "total", "pictures"),
    [("chain-crf", 40, 0), ("tree-crf", 25, 2), ("exact-inference", 75, 2), ("sparse-models", 60, 3)],
)
def test_the_key_adds_up_and_has_its_pictures(tmp_path, assignment, total, pictures):
    pgmgrade("key", assignment, "--out", tmp_path)
    key = (tmp_path / "key.md").read_text("utf-8")
    links = re.findall(r"!\[.*?\]\((.*?)\)", key)
    assert f"\n{total} points:" in key and "## Errata" in key
    assert len(links) >= pictures and all((tmp_path / link).read_bytes()[1:4] == b"PNG" for link in links)
