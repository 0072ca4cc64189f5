"""Time whole processes: pgmgrade from a bundle, beside a grader made of stock parts.

    python benchmarks/grading_speed.py STOCK_GRADER.py [--students 150]

The stock grader is run as `python STOCK_GRADER.py SUBMISSION RESULTS`. For a class its times are added up from
those of single submissions, as it has no other way to grade one.
"""

import argparse
import itertools
import os
import statistics
import sys
import tempfile
from pathlib import Path

from classes import right_solutions, transposed, write, write_class, wrong_solutions
from measuring import PGMGRADE, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stock", type=Path)
    parser.add_argument("--students", type=int, default=150)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        stock = [sys.executable, arguments.stock.resolve()]
        os.chdir(folder := Path(name))  # the stock grader leaves Hypothesis's files where it runs
        bundle = folder / "bundle.zip"
        seconds(*PGMGRADE, "bundle", "chain-crf", "--out", bundle)
        print("| Job | Stock | pgmgrade | Ratio |\n|---|---|---|---|")
        theirs = {}
        kinds = {
            "right": right_solutions("chain-crf"),
            "wrong": wrong_solutions("chain-crf"),
            "transposed": [transposed()],
        }
        for kind, solutions in kinds.items():
            times = []
            for number, files in enumerate(itertools.islice(solutions, 5)):
                upload = write(folder / f"{kind}{number}", files)
                ours = seconds(*PGMGRADE, "grade", bundle, upload, "--results", folder / "ours.json")
                times.append((seconds(*stock, upload, folder / "stock.json"), ours))
            theirs[kind], ours = map(statistics.mean, zip(*times))
            print(f"| One {kind} submission | {theirs[kind]:.1f} s | {ours:.2f} s | {theirs[kind] / ours:.1f}x |")
        students = write_class(folder / "class", "chain-crf", arguments.students)
        total = arguments.students * (0.75 * theirs["right"] + 0.25 * theirs["wrong"])
        for cores in (1, 2):
            ours = seconds(*PGMGRADE, "regrade", bundle, students, "--out", folder / f"out{cores}", cores=cores)
            job = f"{arguments.students} submissions, cores: {cores}"
            print(f"| {job} | {total / cores:.0f} s | {ours:.1f} s | {total / cores / ours:.1f}x |")


if __name__ == "__main__":
    main()
