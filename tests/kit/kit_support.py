"""Run a kit as a student would."""

import os
import sys

from support import ROOT, run, solution

HMM = ROOT / "docs/example/hmm"
RIGHT = solution(HMM)["hmm.py"]

# Students have none of the staff's packages, and on Windows none of POSIX's calls.
_AS_A_STUDENT = """
import os, runpy, sys
sys.modules.update(dict.fromkeys("hypothesis gradescope_utils yaml jinja2 platformdirs landlock pyseccomp".split()))
if sys.argv[1] == "windows":
    import psutil, signal, socket, subprocess
    sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "pwd"]))
    del os.fork, os.setsid, os.killpg, os.geteuid, signal.alarm, signal.setitimer, socket.send_fds
sys.argv = ["check.py", *sys.argv[2:]]
runpy.run_path("check.py", run_name="__main__")
"""


def starting_with(line):
    return RIGHT.replace("    alpha, beta = ", f"    {line}\n    alpha, beta = ", 1)


def environment(**variables):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "PYTEST"))}
    return kept | {name: str(value) for name, value in variables.items()}


def python(kit, *arguments, status=0, input=None, **variables):
    return run(sys.executable, *arguments, cwd=kit, status=status, input=input, env=environment(**variables))


def check(kit, *words, platform="linux", status=0, **variables):
    return python(kit, "-c", _AS_A_STUDENT, platform, *words, status=status, **variables)
