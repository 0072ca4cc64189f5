"""The machine's trouble is never a student's grade. The grading processes are forks, so they inherit each patch."""

import errno
import os
import signal
import time
from pathlib import Path

import pytest
from classroom_support import MARKS, columns_in, regrade, scores_in, write_class

from autograder.classroom.regrader import Regrader
from autograder.engine import messages
from autograder.engine.sandbox.process import Process

pytestmark = MARKS


@pytest.fixture
def students(tmp_path):
    return write_class(tmp_path / "class", {"ann": "right"})


def statuses_in(out):
    return columns_in(out / "scores.csv", "score", "status")


def when_cases_are_sent(patch, action):
    send = Process.send

    def send_and_act(process, message):
        if isinstance(message, messages.Run):
            action(process)
        send(process, message)

    patch.setattr(Process, "send", send_and_act)


def when_grading(patch, victim, action):
    grade_one = Regrader.grade_one

    def act_and_grade(regrader, name):
        if name == victim:
            action()
        return grade_one(regrader, name)

    patch.setattr(Regrader, "grade_one", act_and_grade)


def fill_the_temporary_disk(patch):
    write_bytes = Path.write_bytes

    def write_unless_staging(path, content):
        if path.parent.name.startswith("pgmgrade-"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_bytes(path, content)

    patch.setattr(Path, "write_bytes", write_unless_staging)


def kill_every_worker(patch):
    when_cases_are_sent(patch, lambda process: process.watchdog.process.kill())


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [(fill_the_temporary_disk, "No space left on device"), (kill_every_worker, "ended from outside, by SIGKILL")],
)
def test_trouble_is_a_fault_of_the_grader_that_a_rerun_retries(students, tmp_path, trouble, reason):
    with pytest.MonkeyPatch.context() as patch:
        trouble(patch)
        output = regrade(students, tmp_path / "out", status=1)
    assert "by a fault of the grader. Run the same command to try again: ann" in output
    assert reason in output
    assert statuses_in(tmp_path / "out") == [("", "grader fault")]
    regrade(students, tmp_path / "out")
    assert statuses_in(tmp_path / "out") == [("10", "graded")]


def test_a_pause_longer_than_the_time_limit_costs_nothing(students, tmp_path, monkeypatch):
    """To a process, a pause is a jump of the clock."""
    monotonic = time.monotonic
    pauses = []
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + sum(pauses))
    when_cases_are_sent(monkeypatch, lambda process: pauses.append(600))
    regrade(students, tmp_path / "out")
    assert scores_in(tmp_path / "out") == {"ann": "10"}


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_grading_process_costs_one_submission_and_not_the_batch(regraded, tmp_path, monkeypatch, number):
    when_grading(monkeypatch, "s2", lambda: os.kill(os.getpid(), number))
    work = {f"s{place}": "right" for place in range(6)}
    assert "was killed" in regraded("out", work, None, "--jobs", 2, status=1)
    assert scores_in(tmp_path / "out") == dict.fromkeys(work, "10") | {"s2": ""}


def interrupt_before(patch, last):
    """As soon as the command has taken in the submission that comes before."""
    run = Regrader.run

    def run_until_terminated(regrader, names, processes):
        yield from run(regrader, names[: names.index(last)], processes)
        signal.raise_signal(signal.SIGTERM)

    patch.setattr(Regrader, "run", run_until_terminated)


def test_an_interrupted_run_says_who_was_not_reached(regraded, tmp_path, monkeypatch):
    interrupt_before(monkeypatch, "bo")
    assert "Interrupted after 1 of 2" in regraded("out", {"ann": "right", "bo": "right"}, status=130)
    assert statuses_in(tmp_path / "out") == [("10", "graded"), ("", "not reached")]


def test_an_interrupted_run_leaves_whole_sheets_alone(regraded, tmp_path, monkeypatch):
    work = {"ann": "right", "bo": "right"}
    regraded("out", work)
    interrupt_before(monkeypatch, "bo")
    assert "still those of the last whole run" in regraded("out", work, status=130)
    assert scores_in(tmp_path / "out") == {"ann": "10", "bo": "10"}
