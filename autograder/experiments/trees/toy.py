"""A small treebank from a grammar, for runs without data. Some words are both nouns and verbs."""

from random import Random

from nltk import Tree

SIZES = {"train": 300, "dev": 20, "test": 40}
MAX_DEPTH = 4  # below this, a phrase takes its first rule, which ends the recursion
RULES = {
    "S": ["NP VP"],
    "NP": ["DT NN", "NNS", "PRP", "DT @NP", "JJ NNS", "NP PP"],
    "@NP": ["JJ NN"],
    "VP": ["VBD", "VBD NP", "VBZ NP", "VP PP", "VBD SBAR", "VBZ ADJP"],
    "PP": ["IN NP"],
    "SBAR": ["IN S"],
    "ADJP": ["JJ", "RB JJ"],
}
WORDS = {
    "DT": "the a that every",
    "NN": "graph model factor message saw thought bound",
    "NNS": "rates samples models beliefs nodes factors",
    "PRP": "it she they",
    "JJ": "exact sparse hidden bound marginal",
    "VBD": "saw sent thought bound raised",
    "VBZ": "rates samples models factors sends",
    "IN": "in that with after",
    "RB": "nearly very",
}


def toy_treebank(seed: int) -> dict[str, list[Tree]]:
    random = Random(seed)

    def grow(label: str, depth: int) -> Tree:
        if label in WORDS:
            return Tree(label, [random.choice(WORDS[label].split())])
        rule = random.choice(RULES[label]) if depth < MAX_DEPTH else RULES[label][0]
        return Tree(label, [grow(child, depth + 1) for child in rule.split()])

    return {split: [grow("S", 0) for _ in range(size)] for split, size in SIZES.items()}
