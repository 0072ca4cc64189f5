"""Decide which uploaded file is which, and say what was assumed or what is missing."""

import contextlib
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.cases.display import listed
from autograder.cases.suite import Suite
from autograder.engine.errors import GraderFault
from autograder.engine.uploads import candidates
from autograder.engine.uploads.candidates import CANVAS_PREFIX, Candidate, lines_of, suffix_of, tidy
from autograder.engine.uploads.reading import Origin, Refused, Upload, is_archive
from autograder.engine.uploads.submission import Submission

MAX_DATA_BYTES = 16 << 20  # of the other files that the code names


def open_submission(origin: Origin, suite: Suite) -> Submission:
    try:
        with contextlib.closing(Upload()) as upload:
            upload.add(origin)
            return _Chooser(upload, suite).submission()
    except Refused as reason:
        message = f"The upload was refused: {reason}. Upload only {listed(list(suite.templates))} and any helpers."
        return Submission(missing=dict.fromkeys(suite.templates, message), notes=[message])
    except OSError as error:
        raise GraderFault(f"The submission cannot be read: {error}.") from error


def working_copy(folder: Path, suite: Suite) -> Submission:
    """A student's own folder, as the self-check sees it. Plain files under their proper names run in place."""
    paths = [path for path in sorted(folder.iterdir()) if path.is_file() and not is_archive(path.name)]
    submission = open_submission(paths, suite)
    present = [file for file in suite.templates if file not in submission.missing]
    if all((folder / file).is_file() and (folder / file).read_bytes() == submission.files[file] for file in present):
        return replace(submission, folder=folder.resolve())
    return submission


class _Chooser:
    def __init__(self, upload: Upload, suite: Suite) -> None:
        self.upload, self.suite = upload, suite
        self.candidates: list[Candidate] = []

    def submission(self) -> Submission:
        self._gather()
        submission = Submission(notes=list(dict.fromkeys(self.upload.notes)))
        chosen = []
        for file in self.suite.templates:
            best, others = self._ranked(file)
            if len(best) == 1:
                chosen.append(best[0])
                self._take(submission, file, best[0], others)
            else:
                submission.missing[file] = self._why_missing(file, best)
                submission.notes.append(submission.missing[file])
        for candidate in chosen:
            self._add_helpers(submission, candidate.path)
        for candidate in chosen:
            self._add_data(submission, candidate.path.parent)
        return submission

    def _gather(self) -> None:
        """Notebooks are read, and archives opened, only while some work has not been found."""
        try:
            while True:
                self.candidates = list(candidates.plain_files(self.upload))
                if not all(self._work_found()):
                    self.candidates += list(candidates.from_notebooks(self.upload))
                if all(self._work_found()) or not self.upload.open_archives():
                    return
        except Refused as reason:
            if not any(self._work_found()):
                raise
            self.upload.notes.append(f"A part of the upload was not looked into: {reason}.")

    def _work_found(self) -> list[bool]:
        return [any(self._is_work(file, each) for _, each in self._claims(file)) for file in self.suite.templates]

    def _is_work(self, file: str, candidate: Candidate) -> bool:
        return candidate.lines not in ((), lines_of(self.suite.templates[file]))

    def _claims(self, file: str) -> list[tuple[int, Candidate]]:
        """Each with its rank, the lowest best. The work may be in a file of any name, or in a notebook."""
        named = [each for each in self.candidates if tidy(each.name).lower() == file.lower()]
        alike = [each for each in self.candidates if each not in named and self._looks_like(file, each)]
        tiers = [
            [(int(each.name != file), each) for each in named if not each.cells],
            [(0, each) for each in named if each.cells],
            [(0, each) for each in alike if not each.cells],
            [(0, each) for each in alike if each.cells],
        ]
        for tier in tiers:
            if work := [(rank, each) for rank, each in tier if self._is_work(file, each)]:
                return work
        return next(filter(None, tiers), [])

    def _ranked(self, file: str) -> tuple[list[Candidate], list[Candidate]]:
        """The candidates with the best claim to be `file`, no two alike, and the different ones that they outrank."""
        claims = self._claims(file)
        best_rank: dict[PurePosixPath, int] = {}  # by folder
        for rank, each in claims:
            best_rank[each.path.parent] = min(rank, best_rank.get(each.path.parent, rank))

        def is_outranked(rank: int, path: PurePosixPath) -> bool:
            above = (best_rank.get(folder, rank + 1) <= rank for folder in path.parent.parents)
            return best_rank[path.parent] < rank or any(above)

        best = {each.lines: each for rank, each in reversed(claims) if not is_outranked(rank, each.path)}
        winners = _latest_on_canvas(sorted(best.values(), key=str))
        kept = {each.lines for each in winners}
        return winners, sorted((each for _, each in claims if each.lines not in kept), key=str)

    def _looks_like(self, file: str, candidate: Candidate) -> bool:
        """Whether it defines what `file` should. This picks a file; it never judges the code."""
        suffix = ".py" if candidate.is_whole_notebook else suffix_of(candidate.name)
        if suffix != suffix_of(file) or tidy(candidate.name) in self.suite.foreign_files:
            return False
        targets = [function.target for function in self.suite.functions if function.target.file == file]
        definition = rf"^(?:class|def) +(?:{'|'.join(target.owner or target.name for target in targets)})\b"
        return not targets or bool(re.search(definition.encode(), candidate.content, re.MULTILINE))

    def _take(self, submission: Submission, file: str, candidate: Candidate, others: list[Candidate]) -> None:
        submission.files[file] = candidate.content
        if candidate.cells:
            submission.cells[file] = candidate.cells
        is_in_a_folder = any(not name.endswith(".zip") for name in candidate.path.parent.parts)
        if others or candidate.path.name != file or is_in_a_folder:
            not_others = f", and not {listed(others)}" if others else ""
            submission.notes.append(f"Graded {candidate} as {file}{not_others}.")

    def _why_missing(self, file: str, rivals: list[Candidate]) -> str:
        if rivals:
            return f"{listed(rivals)} differ, and each could be {file}. Upload only the one that you want graded."
        paths = sorted(self.upload.entries)
        foreign = [path for path in paths if tidy(path.name) in self.suite.foreign_files]
        sentences = [f"{file} is missing from the upload.", f"It holds {listed(paths) or 'no files'}."]
        if foreign:
            other = self.suite.foreign_files[tidy(foreign[0].name)]
            sentences.append(f"{foreign[0]} belongs to the assignment {other}, and this one is {self.suite.name}.")
        elif any(each.is_whole_notebook for each in self.candidates):
            sentences.append(f"No cell of a notebook holds what {file} should.")
        elif paths and all(path.suffix.lower() == ".pdf" for path in paths):
            sentences.append("A PDF cannot be graded here: written work goes to its own assignment.")
        return " ".join([*sentences, f"Upload {file}."])

    def _add_helpers(self, submission: Submission, chosen: PurePosixPath) -> None:
        """The code beside the chosen file, below it and above it. A helper goes by its tidied name as well."""
        helpers = [each for each in self.candidates if suffix_of(each.name) == ".py" or each.cells]
        helpers.sort(key=lambda each: (bool(each.cells), -_canvas_number(each)))
        for rename in (str, tidy):
            for folder in chosen.parents:
                for helper in (each for each in helpers if folder in each.path.parents and not each.is_whole_notebook):
                    name = (helper.path.parent.relative_to(folder) / (rename(helper.name) or helper.name)).as_posix()
                    if name not in submission.missing and name not in submission.files:
                        submission.files[name] = helper.content
                        if helper.cells:
                            submission.cells[name] = helper.cells

    def _add_data(self, submission: Submission, folder: PurePosixPath) -> None:
        """Other files are left unread, unless the code names them and they are small."""
        code = submission.code()
        words = set(re.findall(r"[\w.-]+", code))
        room = MAX_DATA_BYTES
        for path, entry in list(self.upload.entries.items()):
            is_named = path.name in words or (" " in path.name and path.name in code)
            if is_named and folder in path.parents and entry.size <= room:
                name = path.relative_to(folder).as_posix()
                if name not in submission.missing and name not in submission.files:
                    submission.files[name] = candidates.readable(self.upload, path) or b""
                    room -= entry.size


def _canvas_number(candidate: Candidate) -> int:
    match = CANVAS_PREFIX.match(candidate.path.name)
    return int(match["file"]) if match else 0


def _latest_on_canvas(rivals: list[Candidate]) -> list[Candidate]:
    """Canvas numbers files as they come, so of one student's versions of a file the highest is the latest."""
    matches = [CANVAS_PREFIX.match(each.path.name) for each in rivals]
    if all(matches) and len({(match["user"], tidy(match.string)) for match in matches if match}) == 1:
        return [max(rivals, key=_canvas_number)]
    return rivals
