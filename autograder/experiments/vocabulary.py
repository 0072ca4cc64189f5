"""Numbering words, with stand-ins for those that training never saw."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

import torch
from torch import Tensor

# An unknown word is known by the first of these that it matches. They take the first indices.
SHAPES = [re.compile(shape) for shape in ("@", "#", "http", r".*\d", "[A-Z]+$", "[A-Z]", ".*[A-Z]", ".*s$", r"\w", "")]


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.counts = Counter(words)
        self.indices = {word: index for index, word in enumerate(self.counts, len(SHAPES))}

    def __len__(self) -> int:
        return len(SHAPES) + len(self.indices)

    def encode(self, words: Sequence[str], dropout: Random | None = None) -> Tensor:
        """With `dropout`, a word seen n times is unknown once in n + 1, so that training teaches the stand-ins too."""
        return torch.tensor([self.index(word, dropout) for word in words])

    def index(self, word: str, dropout: Random | None) -> int:
        if word in self.indices and (dropout is None or dropout.randrange(self.counts[word] + 1)):
            return self.indices[word]
        return next(index for index, shape in enumerate(SHAPES) if shape.match(word))
