"""Trouble of the machine is never a grade. tests/classroom has the same for a class."""

import errno
import json
import os
import signal
import sys
from pathlib import Path

import pytest
from support import HMM, on_linux, run, solution, suite_of

from autograder.engine.errors import GraderFault
from autograder.engine.sandbox.process import Process
from autograder.engine.sandbox.runner import Runner

pytestmark = on_linux


@pytest.fixture
def kill_workers(monkeypatch):
    """So many times, a worker is killed from outside as its first call begins."""
    ask, left = Runner._ask, []

    def after_a_kill(runner, *arguments):
        process = runner.workers.ready()
        if left and isinstance(process, Process):
            os.kill(process.watchdog.process.pid, left.pop())
        return ask(runner, *arguments)

    monkeypatch.setattr(Runner, "_ask", after_a_kill)
    return left.extend


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_worker_that_is_killed_once_costs_nothing(graded, kill_workers, number):
    kill_workers([number])
    assert graded(solution(HMM), HMM).score == 10


def test_workers_that_are_always_killed_give_no_grade(graded, kill_workers):
    kill_workers([signal.SIGKILL] * 9)
    with pytest.raises(GraderFault, match="ended from outside"):
        graded(solution(HMM), HMM)


def test_a_full_disk_gives_no_grade(graded, monkeypatch, tmp_path):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    suite_of(HMM)
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(GraderFault, match="No space left"):
        graded(HMM / "reference", HMM)


def test_a_kernel_with_an_odd_name_is_asked_about_landlock_all_the_same():
    code = """
import json, platform
from autograder.engine.worker.confinement import _has_landlock
usual = _has_landlock()
platform.release = lambda: "6.1.85+"
print(json.dumps([usual, _has_landlock()]))
"""
    usual, odd = json.loads(run(sys.executable, "-c", code))
    assert usual == odd
