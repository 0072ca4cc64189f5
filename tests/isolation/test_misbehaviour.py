"""A misbehaving function loses its own checks, with a plain explanation, and nothing else."""

import pytest
from support import chain_that, on_linux, points_of, text_of

pytestmark = on_linux

IGNORE_SIGNALS = "import signal; signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("while True: pass", "while True: pass"),
        (f"{IGNORE_SIGNALS}\nwhile True: pass", "timed out"),
        ("import time; time.sleep(999)", "timed out"),
        ("import os, signal; os.kill(os.getpid(), signal.SIGSTOP)", "timed out"),
        ("while True: print('flood' * 1000)", "timed out"),
        ("import os\nwhile True: os.write(1, b'flood' * 1000)", "timed out"),
        ("import time; time.sleep(0.4)", "time limit of 2.5 seconds"),
        ("hoard = []\nwhile True: hoard.append(torch.ones(10**7))", "out of memory"),
        ("bytearray(10**11)", "out of memory"),
        ("import mmap; mmap.mmap(-1, 1 << 30)", "PermissionError"),
        ("import ctypes; ctypes.string_at(0)", "SIGSEGV"),
        ("import os; os.abort()", "SIGABRT"),
        ("import os; os._exit(0)", "exit status 0"),
        ("raise SystemExit", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("self.log_score(*arguments)", "RecursionError"),
        ("import os\nfor _ in range(3): os.fork() or os._exit(0)\nreturn", "cannot start processes"),
        ("for n in range(400): open(f'{n}.bin', 'wb').write(bytes(1 << 20))\nwhile True: pass", "to disk"),
        ("return torch.zeros(1).expand(10**10)", "far larger"),
        ("return torch.zeros(10**7, 0)", "far larger"),
        ("return torch.rand(100_000)", "far larger"),
        ("nest = []; nest.append(nest); return nest", "cannot be read"),
        ("return (x for x in arguments)", "a generator"),
        ("return torch.ones(2, dtype=torch.cfloat)", "not numbers"),
        (
            "import os\nfor fd in range(3, 9):\n    try: os.write(fd, b'\\xff' * 99)\n    except OSError: pass",
            "connection",
        ),
    ],
)
def test_it_loses_only_its_own_checks(graded, code, words):
    limits = {"seconds_per_call": 0.8, "seconds_per_function": 2.5}
    report = graded(chain_that(code), only=["log_score", "viterbi_decode"], **limits)
    assert (points_of(report, "log_score"), points_of(report, "viterbi_decode")) == (0, 16)
    assert words in text_of(report)
    assert len(text_of(report)) < 50_000


def test_memory_that_the_kernels_limit_misses_is_seen_from_outside(graded):
    code = """
        import ctypes, mmap, time
        kept = []
        for _ in range(12):  # read-only pages do not count as data
            kept.append(mmap.mmap(-1, 50 << 20, mmap.MAP_PRIVATE))
            address = ctypes.addressof(ctypes.c_char.from_buffer(kept[-1]))
            ctypes.memset(address, 1, 50 << 20)
            ctypes.CDLL(None).mprotect(ctypes.c_void_p(address), 50 << 20, mmap.PROT_READ)
        time.sleep(99)
    """
    assert "out of memory" in graded(chain_that(code), only=["log_score"]).verdicts[0].output


def test_a_function_that_hangs_on_large_cases_keeps_the_small_ones(graded):
    report = graded(chain_that("while len(arguments[0]) > 99: pass"), only=["log_score"], seconds_per_call=0.5)
    failed = [verdict.name.partition(": ")[2] for verdict in report.verdicts if not verdict.passed]
    assert failed == ["large sizes", "gradients in the hard cases"]


@pytest.mark.parametrize("length", [3, 4, 5, 6])
def test_a_stop_in_the_middle_of_a_family_is_explained_under_every_check_that_it_fails(graded, length):
    report = graded(chain_that(f"bytearray(10**11 * (len(arguments[0]) == {length}))"), only=["log_score"])
    assert all("out of memory" in v.summary or "counts once" in v.summary for v in report.verdicts if not v.passed)


def test_a_failing_function_cannot_spoil_the_process_for_the_next(graded):
    report = graded(chain_that("torch.stack = None; 1 / 0"), only=["log_score", "viterbi_decode"])
    assert points_of(report, "viterbi_decode") == 16


def test_the_overall_deadline_still_gives_a_whole_report(graded):
    report = graded(chain_that("while True: pass", "log_partition"), seconds_in_all=1.5)
    assert report.max_score == 40
    assert "time limit for the whole submission" in report.verdicts[-2].output
