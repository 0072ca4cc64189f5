"""Time every command for every built-in assignment, or regrades of classes of some sizes.

python benchmarks/command_speed.py
python benchmarks/command_speed.py docs/example/hmm 150 1500
"""

import os
import sys
import tempfile
from pathlib import Path

from classes import write_class
from measuring import PGMGRADE, seconds, seconds_and_megabytes

from autograder.engine.locations import REFERENCE, built_in_names


def commands(folder):
    os.environ["PGMGRADE_CACHE"] = str(folder / "cache")
    print(f"--help: {seconds(*PGMGRADE, '--help'):.2f} s")
    print("| Assignment | First build | bundle | kit | key | validate | grade | check.py |\n" + "|---" * 8 + "|")
    for name in built_in_names():
        bundle, kit = folder / f"{name}.zip", folder / name
        times = [
            seconds(*PGMGRADE, "settings", name, "--out", folder / f"{name}-settings"),
            seconds(*PGMGRADE, "bundle", name, "--out", bundle),
            seconds(*PGMGRADE, "kit", name, "--out", kit),
            seconds(*PGMGRADE, "key", name, "--out", folder / "key"),
            seconds(*PGMGRADE, "validate", name, "--seeds", 1),
            seconds(*PGMGRADE, "grade", bundle, REFERENCE / name),
        ]
        for path in (REFERENCE / name).glob("*.*"):
            (kit / path.name).write_bytes(path.read_bytes())
        times.append(seconds(sys.executable, "check.py", cwd=kit))
        print(f"| {name} | " + " | ".join(f"{time:.1f}" for time in times) + " |")


def classes(folder, assignment, sizes):
    seconds(*PGMGRADE, "bundle", assignment, "--out", folder / "bundle.zip")
    for size in sizes:
        students = write_class(folder / f"class{size}", assignment, size)
        command = [*PGMGRADE, "regrade", folder / "bundle.zip", students, "--out", folder / f"out{size}"]
        print("{} submissions: {:.0f} s, {} MB".format(size, *seconds_and_megabytes(*command, every=2)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        classes(Path(name), sys.argv[1], map(int, sys.argv[2:])) if sys.argv[1:] else commands(Path(name))
