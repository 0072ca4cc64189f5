"""Kill a worker that takes too much time, memory or disk. It works from outside, so student code cannot evade it."""

import contextlib
import itertools
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

TICK = 0.04
MOST_BYTES_WRITTEN = 64 << 20
MOST_FILES_WRITTEN = 500


class Watchdog:
    def __init__(self, pid: int, memory: int, deadline: float, scratch: Path | None) -> None:
        self.process = psutil.Process(pid)
        self.first_memory = self._memory()
        self.most_memory = self.first_memory + memory
        self.deadline = deadline
        self.scratch, self.first_usage = scratch, _usage(scratch, 1 << 30) if scratch else (0, 0)
        self.verdict: str | None = None  # why the worker was killed
        self.cpu = self.asleep = 0.0
        self.step: tuple[object, float] = (None, float("inf"))
        self.last_second = float("inf")
        self.done = threading.Event()
        self.thread = threading.Thread(target=self._watch, daemon=True)
        self.thread.start()

    def seconds(self) -> float:
        """CPU time, and time asleep. Time spent waiting for a CPU is not the student's doing."""
        with contextlib.suppress(psutil.Error):
            times = self.process.cpu_times()
            self.cpu = times.user + times.system
        return self.cpu + self.asleep

    @contextlib.contextmanager
    def timing(self, seconds: float) -> Iterator[None]:
        """Allow so many seconds for all that happens in this context."""
        self.last_second = self.seconds() + seconds
        try:
            yield
        finally:
            self.last_second = float("inf")
            self.begin_step(float("inf"))

    def begin_step(self, seconds: float) -> None:
        """Allow so many seconds until the next step. This is cheap: the clock is read at the next tick."""
        self.step = (object(), seconds)

    def is_worn(self) -> bool:
        """Whether earlier calls left threads or memory behind, which would count against later ones."""
        with contextlib.suppress(psutil.Error):
            return self.process.num_threads() > 2 or self._memory() > self.first_memory + (64 << 20)
        return True

    def stop(self) -> None:
        self.done.set()
        self.thread.join()
        with contextlib.suppress(psutil.Error):
            self.process.kill()

    def _memory(self) -> int:
        info = self.process.memory_info()
        return info.rss - getattr(info, "shared", 0)  # without the libraries' code, where the platform tells

    def _watch(self) -> None:
        timed, began, before = None, 0.0, (time.monotonic(), self.seconds())
        with contextlib.suppress(psutil.Error):
            for tick in itertools.count(1):
                if self.done.wait(TICK):
                    return
                now, seconds = time.monotonic(), self.seconds()
                step, allowed = self.step
                if step is not timed:
                    timed, began = step, seconds
                elif seconds == before[1] and allowed < float("inf") and self._is_idle():
                    self.asleep += now - before[0]
                before = now, self.cpu + self.asleep
                if seconds - began > allowed:
                    self.verdict = "timeout"
                elif seconds > self.last_second:
                    self.verdict = "budget"
                elif now > self.deadline:
                    self.verdict = "deadline"
                elif self._memory() > self.most_memory:
                    self.verdict = "memory"
                elif tick % 3 == 0 and self._wrote_too_much():
                    self.verdict = "disk"
                if self.verdict:
                    self.process.kill()
                    return

    def _is_idle(self) -> bool:
        # Only Linux tells a sleeping process from one that waits for a CPU.
        return not psutil.LINUX or self.process.status() != psutil.STATUS_RUNNING

    def _wrote_too_much(self) -> bool:
        if not self.scratch:
            return False
        most_files = self.first_usage[0] + MOST_FILES_WRITTEN
        files, size = _usage(self.scratch, most_files)
        return files > most_files or size > self.first_usage[1] + MOST_BYTES_WRITTEN


def _usage(folder: Path, most_files: int) -> tuple[int, int]:
    """The number of entries below a folder, counted no further than needed, and their size."""
    files = size = 0
    folders = [str(folder)]
    while folders and files <= most_files:
        with contextlib.suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in itertools.islice(entries, most_files + 1):
                files += 1
                size += entry.stat(follow_symlinks=False).st_size
                folders += [entry.path] * entry.is_dir(follow_symlinks=False)
    return files, size
