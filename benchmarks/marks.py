"""Compare marks and locations with those of submissions that were written and marked without sight of the grader.

    python benchmarks/marks.py [FOLDER] [--each]

FOLDER is laid out like benchmarks/submissions, whose README gives the format.
"""

import argparse
import difflib
import json
import statistics
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.building.cache import suite_of
from autograder.building.source import built_in
from autograder.engine.grading.grader import grade
from autograder.engine.reports.report import CauseKind, Report
from autograder.engine.reports.tables import table
from autograder.engine.sandbox.launchers import new_launcher
from autograder.engine.uploads.submission import Submission

NEARBY = 2  # lines


@dataclass
class Result:
    entry: dict
    report: Report
    lost_to_the_marker: float
    lines: list[set[tuple[str, int]]]  # for each mistake, those near it

    @property
    def excess(self):
        """What the grader takes beyond the marker, as a share of the total."""
        return (self.report.max_score - self.report.score - self.lost_to_the_marker) / self.report.max_score

    @property
    def places(self):
        return [(cause.location.file, cause.location.line) for cause in self.report.causes if cause.location]

    @property
    def first_location(self):
        if not self.places:
            return "none"
        return "near" if any(self.places[0] in lines for lines in self.lines) else "elsewhere"

    @property
    def finds_all(self):
        """Each mistake is located, or a further cause has a name and no line."""
        located = sum(not lines.isdisjoint(self.places) for lines in self.lines)
        named = sum(cause.kind is CauseKind.NAMED and not cause.location for cause in self.report.causes)
        return located + named >= len(self.lines)


def with_mistakes(files, mistakes):
    files = dict(files)
    for edit in (edit for mistake in mistakes for edit in mistake["edits"]):
        assert files[edit["file"]].count(edit["old"]) == 1, edit
        files[edit["file"]] = files[edit["file"]].replace(edit["old"], edit["new"])
    return files


def lines_near_changes(before, after):
    near = set()
    for file in after:
        matcher = difflib.SequenceMatcher(None, before[file].split("\n"), after[file].split("\n"), autojunk=False)
        for change, _, _, start, end in matcher.get_opcodes():
            if change != "equal":
                near.update((file, line) for line in range(start + 1 - NEARBY, end + 1 + NEARBY))
    return near


def results_for(folder, launcher, only):
    suite = replace(suite_of(built_in(folder.name), 0), questions=[])

    def report_of(files):
        return grade(suite, Submission({file: text.encode() for file, text in files.items()}), launcher).report

    styles = {path.name: {file.name: file.read_text() for file in path.glob("*.py")} for path in folder.glob("right/*")}
    if not only or folder.name in only:
        for name, files in sorted(styles.items()):
            report = report_of(files)
            print(f"{folder.name}, right, {name}: {report.score:g} of {report.max_score:g}")
    marks = json.loads((folder / "marks.json").read_text())
    for entry in json.loads((folder / "wrong.json").read_text()):
        if only and entry["id"] not in only and folder.name not in only:
            continue
        right, mistakes = styles[entry["style"]], entry["mistakes"]
        files = with_mistakes(right, mistakes)
        others = [[other for other in mistakes if other is not mistake] for mistake in mistakes]
        lines = [lines_near_changes(with_mistakes(right, each), files) for each in others]
        yield Result(entry, report_of(files), marks[entry["id"]]["lost"], lines)


def print_result(result):
    entry, report = result.entry, result.report
    print(f"\n{entry['id']} ({entry['kind']}, {entry['style']}): {result.excess:+.0%}", end=", ")
    print(f"marker -{result.lost_to_the_marker:g}, location {result.first_location}, {report.seconds:.1f} s")
    for mistake, lines in zip(entry["mistakes"], result.lines):
        print(f"    near {min(lines)[0]}:{min(lines)[1] + NEARBY}: {mistake['what']}")
        print(f"        {[(edit['old'], edit['new']) for edit in mistake['edits']]}"[:300])
    for cause in report.causes:
        print(f"    {cause.headline[:200]}")
        print(f"        {[line.strip() for line in cause.edit[1]] if cause.edit else 'no edit'}", flush=True)


def row_for(name, results):
    def count(chosen, among):
        return f"{sum(chosen)} of {len(among)}"

    singles = [each for each in results if len(each.lines) == 1 and each.entry["kind"] != "algorithm"]
    doubles = [each for each in results if len(each.lines) == 2]
    return [
        name,
        f"{statistics.fmean(abs(each.excess) for each in results):.1%}",
        count((abs(each.excess) > 0.1 for each in results), results),
        sum(each.report.score == each.report.max_score for each in results),
        count((each.first_location == "near" for each in singles), singles),
        sum(each.first_location == "elsewhere" for each in singles),
        count((each.finds_all for each in doubles), doubles),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).with_name("submissions"))
    parser.add_argument("--each", action="store_true", help="print each submission's mistakes and causes")
    parser.add_argument("--only", nargs="+", default=[], help="assignments, or the ids of submissions")
    arguments = parser.parse_args()
    launcher, results = new_launcher([]), {}
    for folder in sorted(path.parent for path in arguments.folder.glob("*/wrong.json")):
        for result in results_for(folder, launcher, arguments.only):
            results.setdefault(folder.name, []).append(result)
            if arguments.each:
                print_result(result)
    results["all"] = [result for each in results.values() for result in each]
    header = ["Assignment", "Mean distance", "Off by over 10%", "Full marks", "Located", "Elsewhere", "Both found"]
    print(table(header, [row_for(*each) for each in results.items()]))


if __name__ == "__main__":
    main()
