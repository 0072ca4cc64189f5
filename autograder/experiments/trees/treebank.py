"""Reading bracketed trees, from the course's files or a raw treebank, into the handout's form."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nltk import Tree

from autograder.engine.errors import UsageError
from autograder.experiments.data_files import MalformedLine, read_lines

MAX_DEPTH = 200  # before and after binarising; NLTK recurses
MAX_BRACKETS = 2_000  # pairs in one tree
TOKEN = r"[^ \t\r\n()]+"
WRAPPERS = ("", "ROOT", "TOP")
FUNCTION_TAGS = re.compile(r"^([^-=<]+)[-=].*")  # NP-SBJ-1 and NP=2, but not -LRB- or NLTK's NP|<DT-JJ>


class Sentence(NamedTuple):
    """A tree as the models take it: its nodes in post-order."""

    words: list[str]
    parents: list[int]
    labels: list[str]


def read_trees(path: Path) -> Iterator[Tree]:
    """The file's trees without outer brackets, traces or function tags, and binarised."""
    found = False
    for number, text in bracketed(path):
        try:
            tree = cleaned(unwrapped(Tree.fromstring(text, node_pattern=TOKEN, leaf_pattern=TOKEN)))
            if tree is not None:
                found = True
                yield binarised(tree)
        except ValueError as error:
            raise MalformedLine(path, number, str(error)) from None
    if not found:
        raise UsageError(f"{path} holds no trees.")


def bracketed(path: Path) -> Iterator[tuple[int, str]]:
    """The first line number and the text of each tree. NLTK's corpus reader would repair or skip the broken ones."""
    depth, start, brackets = 0, 0, 0
    pieces: list[str] = []
    for number, line in enumerate(read_lines(path), 1):
        if depth and line.startswith("("):  # a tree's further lines are indented, so this is the next tree
            break
        if not depth and line.startswith(("#", "*x*")):  # comments, and the Penn Treebank's banner
            continue
        for token in (match[0] for match in re.finditer(rf"[()]|{TOKEN}", line)):
            if not depth:
                if token != "(":
                    raise MalformedLine(path, number, f"{token[:40]!r} is outside any tree. Check the brackets.")
                start, brackets, pieces = number, 0, []
            pieces.append(token)
            if token == "(":
                brackets += 1
                depth += 1
            elif token == ")":
                depth -= 1
            if depth > MAX_DEPTH or brackets > MAX_BRACKETS:
                raise MalformedLine(path, start, f"a tree may have {MAX_BRACKETS:,} nodes and be {MAX_DEPTH} deep.")
            if not depth:
                yield start, " ".join(pieces)
    if depth:
        raise MalformedLine(path, start, f"the tree lacks {depth} ')', or its further lines are not indented.")


def unwrapped(tree: Tree) -> Tree:
    while tree.label() in WRAPPERS and len(tree) == 1 and isinstance(tree[0], Tree):
        tree = tree[0]
    return Tree(tree.label() or "ROOT", tree)


def cleaned(tree: Tree) -> Tree | None:
    """The tree without traces and function tags, or None if it is all traces."""
    label = tree.label()
    if not label or not len(tree):
        raise ValueError(f"the node {'(' + label[:40] + ' ...)'!r} needs a label, then a word or other nodes.")
    if words := [child for child in tree if isinstance(child, str)]:
        if len(tree) > 1:
            raise ValueError(f"the word {words[-1][:40]!r} needs a node of its own, as in (NN word).")
        return None if label == "-NONE-" else tree
    children = [child for child in map(cleaned, tree) if child is not None]
    return Tree(FUNCTION_TAGS.sub(r"\1", label), children) if children else None


def binarised(tree: Tree) -> Tree:
    """(NP a b c) becomes (NP (@NP a b) c)."""
    tree.chomsky_normal_form(factor="left", horzMarkov=0)
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node if isinstance(child, Tree)]
        if not level:
            return tree
        for node in level:
            if node.label().endswith("|<>"):
                node.set_label("@" + node.label().removesuffix("|<>").lstrip("@"))
    raise ValueError(f"once binarised, the tree is more than {MAX_DEPTH} deep.")


def flattened(tree: Tree) -> Sentence:
    sentence = Sentence(tree.leaves(), [], [])

    def number(node: Tree) -> int:
        children = [number(child) for child in node if isinstance(child, Tree)]
        index = len(sentence.parents)
        for child in children:
            sentence.parents[child] = index
        sentence.parents.append(-1)
        sentence.labels.append(node.label())
        return index

    number(tree)
    return sentence
