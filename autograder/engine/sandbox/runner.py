"""Run cases through a submission, replacing its process whenever that breaks."""

import contextlib
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from autograder.cases import codec
from autograder.cases.suite import Case, Kind, Part, Suite
from autograder.engine.sandbox.launchers import Launcher
from autograder.engine.sandbox.process import BROKEN, SMALL_MESSAGE, Process
from autograder.engine.sandbox.replies import Failure, Frame, Reply, read_error, read_frames, read_reply, require

SECONDS_PER_STATEMENT = 3.0
SECONDS_PER_IMPORT = 15.0
SECONDS_PER_LOAD = 30.0
MOST_STOPPED_STATEMENTS = 4  # after which only imports and definitions are run
MOST_TIMEOUTS_IN_A_ROW = 3  # of ordinary families, after which a function is given up

# Slow to import, so a submission that names one gets it from the server, and not again in each fork.
_HEAVY_MODULES = {
    "sklearn": ["sklearn.metrics", "sklearn.linear_model", "sklearn.covariance"],
    "scipy": ["scipy.special"],
    "matplotlib": ["matplotlib.pyplot"],
    "networkx": ["networkx"],
    "nltk": ["nltk"],
}


def engine_modules(suite: Suite) -> list[str]:
    return ["torch", "autograder.engine.worker.tensors"] * any(part.target.tensors for part in suite.parts)


@dataclass
class Loading:
    """What happened when the submission was imported."""

    failures: dict[tuple[str, int], Failure] = field(default_factory=dict)  # by file and line of the statement
    unusable: dict[str, Failure] = field(default_factory=dict)  # by file
    printed: str = ""
    plotted: bool = False


class Runner:
    def __init__(
        self,
        launcher: Launcher,
        suite: Suite,
        sources: dict[str, str],
        stage: Callable[[], contextlib.AbstractContextManager[Path]],
    ) -> None:
        """`stage` gives a folder that holds the submission, for one process to work in."""
        self.launcher, self.suite, self.stage = launcher, suite, stage
        self.files = [file for file in dict.fromkeys(part.target.file for part in suite.parts) if file in sources]
        self.deadline = time.monotonic() + suite.limits.seconds_in_all
        self.process: Process | None = None
        self.folder = contextlib.ExitStack()
        self.is_loaded = False
        self.loading = Loading()
        self.stopped: list[tuple[str, int]] = []
        self.spent: dict[str, float] = {part.label: 0.0 for part in suite.parts}
        self.timeouts: Counter[str] = Counter()
        imports = "\n".join(re.findall(r"\b(?:import|from) .*", "\n".join(sources.values())))
        heavy = [name for name in _HEAVY_MODULES if name in suite.libraries and re.search(rf"\b{name}\b", imports)]
        launcher.preload(engine_modules(suite) + [module for name in heavy for module in _HEAVY_MODULES[name]])

    def run(self, part: Part, kind: Kind, cases: list[Case], trace: bool = False) -> Iterator[tuple[Case, Reply]]:
        """A reply for each case, up to the first that stops the process."""
        limits = self.suite.limits
        seconds_left = limits.seconds_per_function - self.spent[part.label]
        if self.timeouts[part.label] >= MOST_TIMEOUTS_IN_A_ROW and cases[0].visible:
            yield cases[0], Reply(failure=Failure("skipped"))
            return
        process = self._ready() if seconds_left > 0 else Failure("budget")
        if isinstance(process, Failure):
            yield cases[0], Reply(failure=process)
            return
        began = process.watchdog.seconds()
        sizes = [2 * SMALL_MESSAGE * (1 + len(case.encoded_expected) // 20_000) for case in cases]
        requests = [(case.encoded_request, size) for case, size in zip(cases, sizes)]
        replies: list[Reply] = []
        frames: list[Frame] = []
        try:
            with process.watchdog.timing(seconds_left):
                process.watchdog.begin_step(limits.seconds_per_call * kind.patience)
                process.send("call", part.target, kind.one_model, trace, requests)
                while len(replies) < len(cases):
                    tag, *content = process.receive(sizes[len(replies)])
                    if tag == "stuck":
                        frames = read_frames(require(content, (list,))[0])
                        continue
                    replies.append(read_reply(content))
                    frames = []
                    process.watchdog.begin_step(limits.seconds_per_call * kind.patience)
                    if (failure := replies[-1].failure) and failure.kind == "memory":
                        break
            self.spent[part.label] += process.watchdog.seconds() - began
            if len(replies) < len(cases) or process.watchdog.verdict:
                self.close()
        except BROKEN as error:
            self.spent[part.label] += process.watchdog.seconds() - began
            replies.append(Reply(failure=self._post_mortem(process, error, frames)))
        if process.watchdog.verdict != "timeout":
            self.timeouts[part.label] = 0
        elif not kind.extreme and kind.patience <= 1:
            self.timeouts[part.label] += 1
        yield from zip(cases, replies)

    def tidy(self, suspect: bool) -> None:
        """Between functions: leave nothing of one that failed, or that left threads or memory behind."""
        if self.process and self.launcher.is_cheap and (suspect or self.process.watchdog.is_worn()):
            self.close()
        self.is_loaded &= not suspect  # where a new process takes seconds, a fresh import has to do

    def freeze_loading(self) -> Loading:
        """What imports have shown so far. What later ones show is kept apart."""
        loading, self.loading = self.loading, Loading()
        return loading

    def close(self) -> None:
        if self.process:
            self.process.close()
        self._forget()

    def _post_mortem(self, process: Process, error: Exception, frames: list[Frame]) -> Failure:
        failure = process.post_mortem(error, frames)
        self._forget()
        return failure

    def _forget(self) -> None:
        self.process, self.is_loaded = None, False
        self.folder.close()

    def _ready(self) -> Process | Failure:
        """A process with the submission imported. A statement that stops the process is left out the next time."""
        while not (self.process and self.is_loaded):
            if time.monotonic() > self.deadline:
                return Failure("deadline")
            if len(self.stopped) > 2 * MOST_STOPPED_STATEMENTS:
                return Failure("crash", "again and again, while your files were being imported")
            if not self.process:
                folder = self.folder.enter_context(self.stage())
                self.process = Process(self.launcher, self.suite, folder, self.deadline)
            self._load(self.process)
        return self.process

    def _load(self, process: Process) -> None:
        place = ("", 0)
        try:
            with process.watchdog.timing(SECONDS_PER_LOAD):
                process.watchdog.begin_step(SECONDS_PER_IMPORT)
                process.send("load", self.files, self.stopped, len(self.stopped) >= MOST_STOPPED_STATEMENTS)
                while not self.is_loaded:
                    tag, *content = process.receive()
                    if tag == "at":
                        file, line, imports = require(content, (str, int, bool))
                        place = (file, line)
                        process.watchdog.begin_step(SECONDS_PER_IMPORT if imports else SECONDS_PER_STATEMENT)
                    elif tag == "raised":
                        file, line, error = require(content, (str, int, object))
                        failure = read_error(error)
                        if len(self.loading.failures) < 100:
                            self.loading.failures[file, line] = failure
                        if failure.kind == "memory":  # what it allocated is still held
                            self.stopped.append((file, line))
                            return self.close()
                    elif tag == "unusable" and require(content, (str, object))[0] in self.files:
                        self.loading.unusable[content[0]] = read_error(content[1])
                    elif tag == "loaded":
                        self.loading.printed, self.loading.plotted = require(content, (str, bool))
                        self.is_loaded = True
                    elif tag != "stuck":
                        raise codec.Malformed("unexpected message")
        except BROKEN as error:
            self.stopped.append(place)
            self.loading.failures[place] = self._post_mortem(process, error, [])
