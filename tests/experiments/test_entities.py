import io

import pytest
import torch
from in_process import pgmgrade_here

from autograder.engine.errors import UsageError
from autograder.engine.locations import FAST_REFERENCE, REFERENCE
from autograder.engine.modules import imported
from autograder.experiments.entities.iob import TaggedSentence, read_iob
from autograder.experiments.entities.scores import score_table
from autograder.experiments.entities.tagger import Tagger
from autograder.experiments.entities.toy import toy_entities
from autograder.experiments.entities.training import run_experiment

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


def test_a_padded_batch_gives_each_sentence_what_the_plain_reference_gives_it_alone():
    torch.manual_seed(0)
    sentences = [*toy_entities(0)["dev"][:5], SENTENCES[1]]
    with imported(FAST_REFERENCE / "chain-crf", ["bilstm_crf.py"]) as modules:
        tagger = Tagger(modules["bilstm_crf.py"], sentences)
    model = tagger.model.double()
    with imported(REFERENCE / "chain-crf", ["bilstm_crf.py"]) as modules:
        plain = modules["bilstm_crf.py"].BiLSTM_CRF(
            model.vocab_size, model.state_size, model.embedding_dim, model.feature_dim
        )
    plain.double().load_state_dict(model.state_dict())
    _, paths = tagger.padded_chain([sentence.words for sentence in sentences]).viterbi_decode()
    losses = []
    for (words, tags), path in zip(sentences, paths.T):
        encoded, states = tagger.vocabulary.encode(words)[:, None], torch.tensor([[tagger.tags.index(t)] for t in tags])
        losses.append(plain.neg_log_likelihood(encoded, states))
        assert torch.equal(path[: len(words)], plain(encoded)[1][:, 0])
    actual, expected = tagger.losses(sentences), torch.stack(losses)
    torch.testing.assert_close(actual, expected)
    torch.testing.assert_close(
        torch.autograd.grad(actual.sum(), list(model.parameters())),
        torch.autograd.grad(expected.sum(), list(plain.parameters())),
    )


def test_the_command_learns_the_generated_corpus_and_tags_typed_sentences(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("Ada moved to Lyon.\n"))
    assert pgmgrade_here("train-ner", "--out", tmp_path, "--tag", "Acme Corp. fell", "--interactive") == 0
    printed = capsys.readouterr().out
    assert "Acme/B-Org Corp./I-Org fell/O\nAda/B-Person moved/O to/O Lyon/B-Place ./O\n" in printed
    assert float((tmp_path / "ner-scores.csv").read_text().splitlines()[-1].split(",")[3]) > 90


def test_an_experiment_needs_no_dev_file_and_accepts_unseen_types(tmp_path):
    (tmp_path / "train.bio").write_text("B-Dish\tsoup\nO\tplease\n")
    (tmp_path / "test.bio").write_text("B-Price\tcheap\n")
    markdown = run_experiment(FAST_REFERENCE / "chain-crf", tmp_path, tmp_path / "out")
    assert "| Price | 0.0 | 0.0 | 0.0 | 1 |" in markdown
    assert "(ner-curves.png)" in markdown and (tmp_path / "out" / "ner-curves.png").is_file()


def test_text_from_a_corpus_stays_text(tmp_path, capsys):
    for split in ("train", "test"):
        (tmp_path / split).write_text("a B-=1+1\nb B-<b>|\x1b[red]\n")
    assert pgmgrade_here("train-ner", "--data", tmp_path, "--out", tmp_path / "out", "--epochs", 1) == 0
    assert r"<b>|\x1b[red]" in capsys.readouterr().out
    assert r"| \<b\>\|\\x1b[red] |" in (tmp_path / "out" / "ner-results.md").read_text()
    assert "\n'=1+1," in (tmp_path / "out" / "ner-scores.csv").read_text()
