import argparse
import io
from importlib import import_module

import pytest
import torch
from autograder.experiments.commands import add_commands
from autograder.experiments.model_files import importable

from autograder.engine.errors import UsageError
from autograder.engine.locations import REFERENCE
from autograder.experiments import ner
from autograder.experiments.entities.iob import TaggedSentence, read_iob
from autograder.experiments.entities.scores import score_table
from autograder.experiments.entities.tagger import Tagger
from autograder.experiments.entities.toy import toy_entities
from autograder.experiments.output import markdown_table, write_csv

SENTENCES = [TaggedSentence(["Acme", "Corp.", "#"], ["B-ORG", "I-ORG", "O"]), TaggedSentence(["O"], ["B-PER"])]


def read(tmp_path, text, columns=None):
    (tmp_path / "data.iob").write_bytes(text.encode())
    return read_iob(tmp_path / "data.iob", columns)


@pytest.mark.parametrize(
    "text",
    [
        "Acme\tB-ORG\nCorp.\tI-ORG\n#\tO\n\t\nO\tB-PER",
        "\ufeffAcme  B-ORG \r\nCorp. I-ORG\r\n# O\r\n\r\n\r\nO B-PER\r\n",
        "# id = 1\n1\tAcme\tB-ORG\t-\tx\n2\tCorp.\tI-ORG\t-\tx\n3\t#\tO\t-\t-\n\n# text = O\n1\tO\tB-PER\t-\t-\n",
        "-DOCSTART- -X- -X- O\n\nAcme NNP B-NP I-ORG\nCorp. NNP I-NP I-ORG\n# # O O\n\nO NNP B-NP I-PER\n",
        "B-ORG\tAcme\nI-ORG\tCorp.\nO\t#\n\nB-PER\tO\n",
        "Acme B-ORG\nCorp. E-ORG\n# O\n\nO S-PER\n",
    ],
    ids=["wnut", "windows", "universal-ner", "conll-2003", "mit", "iobes"],
)
def test_every_layout_gives_the_same_sentences(tmp_path, text):
    assert read(tmp_path, text) == SENTENCES


def test_columns_can_be_chosen(tmp_path):
    assert read(tmp_path, "1 Lyon B-LOC O\n", [2, 3]) == [(["Lyon"], ["B-LOC"])]
    with pytest.raises(UsageError, match="of the 4"):
        read(tmp_path, "1 Lyon B-LOC O\n", [2, 5])


@pytest.mark.parametrize("line", ["word", "word NN B-NP PER", "word NN B-NP B-", "two words NN B-NP O", "#tag NN O X"])
def test_a_malformed_line_is_reported_with_its_file_and_number(tmp_path, line):
    with pytest.raises(UsageError, match=r"data.iob, line 3: expected 4 columns"):
        read(tmp_path, f"a DT B-NP O\n\n{line}\nb NN I-NP O\n")


@pytest.mark.parametrize(
    ("text", "problem"),
    [("\n", "no sentences"), ("just some prose\n", "needs a word and a tag"), ("a O\n" * 2001, "line 2001")],
    ids=["empty", "prose", "endless"],
)
def test_other_files_are_refused(tmp_path, text, problem):
    with pytest.raises(UsageError, match=problem):
        read(tmp_path, text)


def test_an_entity_counts_only_with_its_type_and_both_ends():
    correct = [["B-A", "I-A", "O", "B-AB"], ["B-A", "B-A"], ["B-A", "B-A"]]
    predicted = [["B-A", "O", "O", "B-AB"], ["B-A", "B-AB"], ["B-A", "O"]]
    assert score_table(correct, predicted)[1:] == [
        ["A", "66.7", "40.0", "50.0", 5],
        ["AB", "50.0", "100.0", "66.7", 1],
        ["All", "60.0", "50.0", "54.5", 6],
    ]


def test_a_padded_batch_gives_each_sentence_what_the_graded_methods_give_it_alone():
    torch.manual_seed(0)
    sentences = [*toy_entities(0)["dev"][:5], SENTENCES[1]]
    with importable(REFERENCE / "chain-crf", "bilstm_crf"):
        tagger = Tagger(import_module("bilstm_crf"), sentences)
    tagger.model.double()
    _, paths = tagger.padded_chain([sentence.words for sentence in sentences]).viterbi_decode()
    losses = []
    for (words, tags), path in zip(sentences, paths.T):
        encoded, states = tagger.vocabulary.encode(words)[:, None], torch.tensor([[tagger.tags.index(t)] for t in tags])
        losses.append(tagger.model.neg_log_likelihood(encoded, states))
        assert torch.equal(path[: len(words)], tagger.model(encoded)[1][:, 0])
    actual, expected = tagger.losses(sentences), torch.stack(losses)
    torch.testing.assert_close(actual, expected)
    parameters = list(tagger.model.parameters())
    torch.testing.assert_close(*(torch.autograd.grad(loss.sum(), parameters) for loss in (actual, expected)))


def test_the_command_learns_the_generated_corpus_and_tags_typed_sentences(tmp_path, capsys, monkeypatch):
    parser = argparse.ArgumentParser()
    add_commands(parser.add_subparsers())
    monkeypatch.setattr("sys.stdin", io.StringIO("Ada moved to Lyon.\n"))
    arguments = parser.parse_args(["train-ner", "--out", str(tmp_path), "--tag", "Acme Corp. fell", "--interactive"])
    arguments.run(arguments)
    printed = capsys.readouterr().out
    assert "Acme/B-Org Corp./I-Org fell/O\nAda/B-Person moved/O to/O Lyon/B-Place ./O\n" in printed
    assert float((tmp_path / "ner-scores.csv").read_text().splitlines()[-1].split(",")[3]) > 90


def test_an_experiment_needs_no_dev_file_and_accepts_unseen_types(tmp_path):
    (tmp_path / "train.bio").write_text("B-Dish\tsoup\nO\tplease\n")
    (tmp_path / "test.bio").write_text("B-Price\tcheap\n")
    markdown = ner.run_experiment(REFERENCE / "chain-crf", tmp_path, tmp_path / "out")
    assert "| Price | 0.0 | 0.0 | 0.0 | 1 |" in markdown
    assert "(ner-curves.png)" in markdown and (tmp_path / "out" / "ner-curves.png").is_file()


def test_text_from_a_corpus_stays_text(tmp_path):
    assert markdown_table([["<b>|\x1b"]]).splitlines()[0] == r"| \<b\>\|\\x1b |"
    write_csv(tmp_path / "table.csv", [["=1+1", -2]])
    assert (tmp_path / "table.csv").read_text() == "'=1+1,-2\n"
