"""Only what is needed is read, and a bomb is refused before it is unpacked."""

import gzip
import os
import random
import tarfile
import zipfile

import pytest
from support import on_linux, write, zipped
from upload_forms import RIGHT, notebook, tarred

from autograder.engine.uploads import reading, tars


@pytest.mark.parametrize(
    ("name", "compression"),
    [("hw.tar", ""), ("hw.tar.gz", "gz"), ("HW.TGZ", "gz"), ("hw.tar.bz2", "bz2"), ("hw.tar.xz", "xz"), ("hw.tgz", "")],
)
def test_a_tar_archive_is_opened(opened, name, compression):
    submission = opened({name: tarred({"./hw/._hmm.py": "\0", "./hw/hmm.py": RIGHT}, compression)})
    assert (submission.text("hmm.py"), submission.notes) == (RIGHT, [f"Graded {name}/hw/hmm.py as hmm.py."])


def test_archives_of_either_kind_may_be_nested_and_hold_a_notebook(opened):
    inner = tarred({"hw.ipynb": notebook(RIGHT), "z.txt": "z"})
    assert opened({"hw.zip": zipped({"hw.tar.gz": inner})}).text("hmm.py") == RIGHT
    assert opened({"hw.tar": tarred({"hw.zip": zipped({"hmm.py": RIGHT})}, "")}).text("hmm.py") == RIGHT


@pytest.mark.parametrize(
    "pack", [dict, lambda files: {"hw.zip": zipped(files)}, lambda files: {"hw.tgz": tarred(files)}]
)
def test_what_the_code_does_not_need_is_not_read(opened, monkeypatch, pack):
    monkeypatch.setattr(reading, "MAX_FILES", 3)
    monkeypatch.setattr(reading, "MAX_BYTES", 50_000)
    beside = {
        f"{folder}/{n}.{suffix}": "x = 1" for folder, suffix in [("data", "txt"), ("repo", "py")] for n in "abcde"
    }
    beside |= {"model.pt": bytes(17 << 20), "data.zip": zipped({"zeros": bytes(99_999)}), "generated.py": "#" * 99_999}
    code = RIGHT + "if __name__ == '__main__':\n    load('model.pt')\n"
    submission = opened(pack({**beside, "hmm.py": code, "plots.ipynb": notebook("1", output="x" * 99_999)}))
    assert submission.files == {"hmm.py": code.encode()}
    assert all(note.startswith("Graded") for note in submission.notes)


@pytest.mark.parametrize("pack", [dict, lambda files: {"hw.tgz": tarred(files)}])
def test_work_that_comes_before_a_limit_is_graded(opened, monkeypatch, pack):
    monkeypatch.setattr(reading, "MAX_ENTRIES", 20)
    submission = opened(pack({"hmm.py": RIGHT, **{f"data/{n}.txt": "" for n in range(30)}}))
    assert submission.text("hmm.py") == RIGHT
    assert "A part of the upload was not looked into: it holds more than 20 files" in submission.notes[0]


def header_claiming(size, kind):
    member = tarfile.TarInfo("zeros")
    member.size, member.type = size, kind
    return gzip.compress(member.tobuf(tarfile.GNU_FORMAT) + bytes(2048))


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth else {"hmm.py": RIGHT})


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (lambda: {"hw.zip": zipped({"hw.ipynb": bytes(101 << 20)})}, "more than 100 MB"),
        (lambda: {"hw.zip": zipped({f"{n}.py": "" for n in range(2001)})}, "more than 2000 files"),
        (lambda: {"hw.zip": b"PK\x01\x02" * 100_001}, "more than 100,000 files"),
        (lambda: {"hw.zip": nested(3)}, "more than 3 deep"),
        (lambda: {"hw.tgz": header_claiming(1 << 40, tarfile.REGTYPE)}, "unpacks to more than 1024 MB"),
        (lambda: {"hw.tgz": header_claiming(1 << 29, tarfile.GNUTYPE_LONGNAME)}, "more than 100 MB"),
        (lambda: {"hw.ipynb": '{"cells": [' + "[]," * 3_000_000 + "[]]}"}, "Clear its outputs"),
    ],
)
def test_a_bomb_is_refused(opened, files, words):
    submission = opened(files())
    assert not submission.files
    assert words in submission.notes[0]


def test_the_limit_on_unpacking_is_for_all_archives_together(opened, monkeypatch):
    monkeypatch.setattr(tars, "MAX_BYTES_UNPACKED", 1 << 20)
    archive = tarred({"zeros": bytes(600_000)})
    assert "unpacks to" not in opened({"a.tgz": archive}).notes[0]
    assert "unpacks to" in opened({"a.tgz": archive, "b.tgz": archive}).notes[0]


@pytest.mark.parametrize("suffix", ["zip", "tar.gz", "tar.bz2", "tar.xz"])
def test_a_damaged_archive_is_never_a_fault_of_the_grader(opened, tmp_path, suffix):
    whole = zipped({"hmm.py": RIGHT}) if suffix == "zip" else tarred({"hmm.py": RIGHT}, suffix[4:])
    generator, notes = random.Random(0), []
    for _ in range(60):
        data = bytearray(whole)
        data[generator.randrange(-120, 60)] ^= 1 << generator.randrange(8)
        notes += opened(write(tmp_path, {f"hw.{suffix}": bytes(data)})).notes
    assert any("is damaged" in note for note in notes)


@on_linux
def test_links_and_archives_cannot_reach_outside(opened, tmp_path):
    outside = write(tmp_path / "outside", {"hmm.py": RIGHT})
    link = zipfile.ZipInfo("hmm.py")
    link.external_attr = 0o120777 << 16
    archive = zipped({link: str(outside / "hmm.py"), "../hmm.py": RIGHT})
    upload = write(tmp_path / "upload", {"hw.zip": archive})
    (upload / "hmm.py").symlink_to(outside / "hmm.py")
    (upload / "folder").symlink_to(outside)
    os.mkfifo(upload / "pipe.py")
    submission = opened(upload)
    assert not submission.files
    assert "".join(submission.notes).count("was ignored") == 5
