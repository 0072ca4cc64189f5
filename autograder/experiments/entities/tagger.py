"""The fast reference's BiLSTM-CRF on padded batches of sentences with different lengths."""

import math
from collections.abc import Sequence
from random import Random
from types import ModuleType
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import dropout, pad
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence, pad_sequence

from autograder.experiments.entities.iob import TaggedSentence, as_iob2
from autograder.experiments.vocabulary import Vocabulary

EMBEDDING_DIM = 64
FEATURE_DIM = 64
DROPOUT = 0.3
BATCH_SIZE = 32


class Tagger:
    def __init__(self, bilstm_crf: ModuleType, training: Sequence[TaggedSentence]) -> None:
        self.vocabulary = Vocabulary(word for sentence in training for word in sentence.words)
        self.tags = sorted({tag for sentence in training for tag in sentence.tags})
        self.model = bilstm_crf.BiLSTM_CRF(len(self.vocabulary), len(self.tags), EMBEDDING_DIM, FEATURE_DIM)
        self.chain_type = bilstm_crf.Chain

    def padded_chain(self, sentences: Sequence[Sequence[str]], random: Random | None = None) -> Any:
        """A batch's CRF, in which each sentence has exactly the scores that it has alone. `random` turns on dropout.

        The chain has one more state, which is forbidden inside a sentence and the only one allowed after it. Entering
        it costs the stop score and staying costs nothing.
        """
        model, training = self.model, random is not None
        words = pack_sequence([self.vocabulary.encode(words, random) for words in sentences], enforce_sorted=False)
        embedded = words._replace(data=dropout(model.embedding(words.data), DROPOUT, training))
        features, lengths = pad_packed_sequence(model.lstm(embedded)[0])
        unary = pad(model.linear_transform(dropout(features, DROPOUT, training)), (0, 1))
        past_the_end = torch.arange(len(unary))[:, None, None] >= lengths[:, None]
        is_padding = torch.arange(len(self.tags) + 1) == len(self.tags)
        return self.chain_type(
            unary.masked_fill(past_the_end != is_padding, -math.inf),
            pad(torch.cat([model.pairwise_score, model.stop_score[:, None]], 1), (0, 0, 0, 1)),
            pad(model.start_score, (0, 1)),
            pad(model.stop_score, (0, 1)),
        )

    def losses(self, batch: Sequence[TaggedSentence], random: Random | None = None) -> Tensor:
        """The negative log-likelihood of each sentence."""
        chain = self.padded_chain([sentence.words for sentence in batch], random)
        states = [torch.tensor([self.tags.index(tag) for tag in sentence.tags]) for sentence in batch]
        return chain.log_partition() - chain.log_score(pad_sequence(states, padding_value=len(self.tags)))

    @torch.no_grad()
    def predict(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        predicted = []
        for start in range(0, len(sentences), BATCH_SIZE):
            batch = sentences[start : start + BATCH_SIZE]
            _, states = self.padded_chain(batch).viterbi_decode()
            for words, path in zip(batch, states.T.tolist()):
                tags = [self.tags[state] for state in path[: len(words)]]
                predicted.append(list(map(as_iob2, tags, ["O", *tags])))
        return predicted
