"""Entity-level precision, recall and F1: an entity counts only if its type and both its ends are right."""

import re
from collections.abc import Sequence

from nltk import Tree
from nltk.chunk import ChunkScore, conlltags2tree

from autograder.experiments.output import Rows

Tags = Sequence[Sequence[str]]


def entity_score(correct: Tags, predicted: Tags, entity_type: str | None = None) -> ChunkScore:
    score = ChunkScore(chunk_label=re.escape(entity_type) + "$" if entity_type else ".*")
    for correct_tags, predicted_tags in zip(correct, predicted, strict=True):
        score.score(chunks(correct_tags), chunks(predicted_tags))
    return score


def chunks(tags: Sequence[str]) -> Tree:
    return conlltags2tree([("", "", tag) for tag in tags])


def score_table(correct: Tags, predicted: Tags) -> Rows:
    """In per cent, for each type and then over all entities."""
    types = sorted({tag[2:] for tags in (*correct, *predicted) for tag in tags if tag != "O"})
    rows: list[list[object]] = [["Type", "Precision", "Recall", "F1", "Entities"]]
    for entity_type in [*types, None]:
        score = entity_score(correct, predicted, entity_type)
        percentages = (f"{100 * value:.1f}" for value in (score.precision(), score.recall(), score.f_measure()))
        rows.append([entity_type or "All", *percentages, len(score.correct())])
    return rows
