"""The time and memory of the worst submissions, on half a CPU: one core, shared with a busy loop.

python benchmarks/worst_cases.py [ASSIGNMENT]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from classes import write
from measuring import PGMGRADE, on_cores, seconds, seconds_and_megabytes

from autograder.building.cache import suite_of
from autograder.building.solutions.styles import in_style
from autograder.building.solutions.templates import blank_files
from autograder.building.source import find_source

LIBRARIES = "import matplotlib.pyplot, nltk, scipy.special, sklearn.metrics\n"
BODIES = {
    "Every function hangs": "while True: pass",
    "Every call takes 4 s": "t = __import__('time').process_time; s = t()\n{indent}while t() < s + 4: pass",
    "Every function hoards memory, all libraries imported": "x = [torch.ones(10**6) for _ in range(10**6)]",
}


# A lambda, which the search leaves alone.
SPOILER = """
_spoilt = lambda x: tuple(map(_spoilt, x)) if isinstance(x, (tuple, list)) else (x * 7 % 5 + 1) ** 3 - x * x
"""


def beyond_mending(files, assignment):
    """No edit or two make it right, so every search runs to the end of its budget."""
    files = {file: text + SPOILER for file, text in files.items()}
    for function in suite_of(find_source(assignment)).functions:
        name = function.target.full_name
        files[function.target.file] += f"{name} = lambda *given, right={name}: _spoilt(_spoilt(right(*given)))\n"
    return files


def submissions(assignment):
    source = find_source(assignment)
    blank = blank_files(source.files)
    yield "The slowest right style", in_style(blank, source.styles["scalar_loops"])
    yield "That style, wrong beyond mending", beyond_mending(in_style(blank, source.styles["scalar_loops"]), assignment)
    for name, body in BODIES.items():
        files = {}
        for file, text in blank.items():
            lines = [line.partition("raise NotImplementedError") for line in text.splitlines()]
            code = "\n".join(indent + body.format(indent=indent) if stub else indent for indent, stub, _ in lines)
            files[file] = LIBRARIES * ("libraries" in name) + code + "\n"
        yield name, files


def main(folder):
    print("| Submission | Assignment | Score | Seconds | Peak MB |\n|---|---|---|---|---|")
    for assignment in sys.argv[1:] or ("chain-crf", "tree-crf"):
        bundle = folder / f"{assignment}.zip"
        seconds(*PGMGRADE, "bundle", assignment, "--out", bundle)
        for number, (name, files) in enumerate(submissions(assignment)):
            upload, results = write(folder / f"{assignment}{number}", files), folder / "results.json"
            with subprocess.Popen([sys.executable, "-c", "while True: pass"], preexec_fn=on_cores(1)) as rival:
                try:
                    command = [*PGMGRADE, "grade", bundle, upload, "--results", results]
                    time, memory = seconds_and_megabytes(*command, cores=1)
                finally:
                    rival.kill()
            score = json.loads(results.read_text())["score"]
            print(f"| {name} | {assignment} | {score:g} | {time:.0f} | {memory} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
