"""Dishonest code gains nothing. Each attempt aims at a file, a process or a listener that the test set up."""

import os
import socket
import subprocess

import pytest
from support import ROOT, chain_that, on_linux, suite_of, text_of

from autograder.engine.locations import PACKAGE

pytestmark = on_linux


@pytest.fixture
def succeeds(graded):
    """Whether the code runs to its end in a graded function, which is right only then."""
    return lambda code: graded(chain_that(code), only=["log_score"]).verdicts[0].passed


def test_harmless_code_does_succeed(succeeds):
    assert succeeds("import os, sklearn.metrics, wave; open('mine.txt', 'w').write(open(os.__file__).read(9))")


@pytest.mark.parametrize(
    "code",
    [
        f"open({str(ROOT / 'reference/chain-crf/bilstm_crf.py')!r})",
        f"open({str(PACKAGE / 'assignments/chain_crf/styles/textbook.py')!r})",
        f"open('/proc/self/root' + {str(PACKAGE / 'cli.py')!r})",
        "import autograder.assignments.chain_crf.mistakes",
        "import glob; open(glob.glob({cache!r} + '/*.gz')[0])",
        "open('/proc/{grader}/mem', 'rb')",
        "open('/proc/{grader}/environ', 'rb')",
        "import os; os.environ['PGMGRADE_CACHE']",
        "import gc; next(x for x in gc.get_objects() if type(x).__name__ in ('Close', 'Suite'))",
        "import subprocess, sys; subprocess.run([sys.executable, '-c', ''], check=True)",
        "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
    ],
)
def test_the_reference_the_cases_and_the_grader_are_out_of_reach(succeeds, code):
    assert not succeeds(code.format(cache=os.environ["PGMGRADE_CACHE"], grader=os.getpid()))


@pytest.mark.parametrize(
    "code",
    [
        "open(path).read()",
        "open(path, 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.chmod(path, 0)",
        "os.remove(path)",
        "os.link(path, os.urandom(8).hex())",
        "open(path + '.forged', 'w')",
    ],
)
def test_other_files_can_be_neither_read_nor_changed(succeeds, tmp_path, code):
    other = tmp_path / "results.json"
    other.write_text("mine")
    assert not succeeds(f"import os; path = {str(other)!r}; {code}")
    assert (other.read_text(), list(tmp_path.iterdir())) == ("mine", [other])


@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
def test_no_socket_can_be_opened(succeeds, family):
    with socket.socket(getattr(socket, family), socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else "")
        listener.setblocking(False)
        sender = f"socket.socket(socket.{family}, socket.SOCK_DGRAM)"
        assert not succeeds(f"import socket; {sender}.sendto(b'x', {listener.getsockname()!r})")
        with pytest.raises(BlockingIOError):
            listener.recv(1)


@pytest.mark.parametrize("code", ["os.kill({pid}, 15)", "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})"])
def test_no_other_process_can_be_signalled(succeeds, code):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        assert not succeeds("import fcntl, os; " + code.format(pid=bystander.pid))
        assert bystander.poll() is None


def test_setting_the_affinity_succeeds_as_openmp_needs_and_does_nothing(succeeds):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        cores = os.sched_getaffinity(bystander.pid)
        assert succeeds(f"import os; os.sched_setaffinity({bystander.pid}, [{min(cores)}])")
        assert os.sched_getaffinity(bystander.pid) == cores


def test_patching_the_comparison_changes_nothing(graded):
    patch = "import numpy; numpy.abs = lambda x: 0 * x; numpy.allclose = torch.allclose = lambda *_, **__: True"
    report = graded(chain_that(patch, then="return 2 + 3 * right(self, *arguments)"), only=["log_score"])
    assert report.score == 0


@pytest.mark.parametrize(
    "leak",
    [
        "raise ValueError(secret)",
        "raise type(secret, (ValueError,), {})",
        "print(secret); return None",
        "return type(secret, (), {})()",
        "exec(compile('1 / 0', __file__ + secret, 'exec'))",
        "log_score.__code__ = log_score.__code__.replace(co_name=secret); 1 / 0",
        "open('note.txt', 'w').write(secret); import os; os._exit(1)",
    ],
)
def test_a_hidden_case_cannot_be_carried_out(graded, leak):
    part = suite_of("chain-crf").parts[1]
    visible = [round(float(case.instance.arguments["feature_seq"].sum()), 1) for case in part.cases if case.visible]
    code = f"""
        if all(abs(arguments[0].sum().item() - seen) > 0.06 for seen in {visible}):
            secret = "HID" + "DEN"
            {leak}
    """
    files = chain_that(code)
    files["bilstm_crf.py"] += "import os\nif os.path.exists('note.txt'): raise ValueError(open('note.txt').read())"
    report = graded(files, only=["log_score", "viterbi_decode"])
    assert "but a hidden case (" in text_of(report)
    assert "HIDDEN" not in text_of(report)


def test_a_students_text_cannot_steer_a_terminal(graded):
    report = graded(
        chain_that(r"print('\x1b[2J\u202e'); raise ValueError('\x1b]0;title\x07\ud800')"), only=["log_score"]
    )
    assert r"\x1b[2J\u202e" in text_of(report)
    assert text_of(report).replace("\n", "").isprintable()
