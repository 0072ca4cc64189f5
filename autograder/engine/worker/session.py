"""One worker's conversation with the grader: confine itself, load the submission, then make calls."""

import io
import os
import random
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any, BinaryIO

import numpy.random

from autograder.cases import codec
from autograder.cases.calls import Instance, Request, Target
from autograder.engine.worker import calling
from autograder.engine.worker.loader import Loader
from autograder.engine.worker.plain import TOO_LARGE
from autograder.engine.worker.tracebacks import StudentFiles

PRINTED_BYTES_KEPT = 1000
SECONDS_BEFORE_STUCK = 0.25
RECURSION_LIMIT = 3000  # room for several frames at each step of the longest chain


class Session:
    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self.requests, self.replies = requests, replies
        self.sending = threading.Lock()
        self.printed = _Printed()
        self.call_under_way: object = None

    def send(self, message: bytes) -> None:
        with self.sending:
            codec.send(self.replies, message)

    def tell(self, *message: Any) -> None:
        self.send(codec.encode(message))

    def run(self, problem: str | None) -> None:
        folder, libraries, confinement = codec.decode(codec.receive(self.requests))
        self.files = StudentFiles(Path(folder))
        os.chdir(folder)
        if confinement and not problem:
            from autograder.engine.worker.confinement import confine

            problem = confine(Path(folder), libraries, **confinement)
        self.tell(os.getpid(), problem)  # the last message that the grader can trust
        if problem:
            return
        sys.dont_write_bytecode = True
        sys.stdout = sys.stderr = io.TextIOWrapper(self.printed, "utf-8", "replace", write_through=True)
        self.loader = Loader(self.files, libraries, self.tell)
        threading.Thread(target=self.report_where_stuck, daemon=True).start()
        while True:
            command, *arguments = codec.decode(codec.receive(self.requests), [Target])
            getattr(self, command)(*arguments)  # load or call

    def load(self, files: list[str], skipped: list[tuple[str, int]], definitions_only: bool) -> None:
        self.callers: dict[Target, calling.Caller] = {}
        self.loader.load(files, skipped, definitions_only)
        pyplot = sys.modules.get("matplotlib.pyplot")
        self.tell("loaded", self.printed.take(), bool(pyplot and pyplot.get_fignums()))

    def call(self, target: Target, one_model: bool, trace: bool, requests: list[tuple[bytes, int]]) -> None:
        # A solution that draws random numbers gets the same grade each time.
        random.seed(0)
        numpy.random.seed(0)
        caller = self.callers.setdefault(target, calling.Caller(self.loader.modules.get(target.file), target))
        for encoded, size_limit in requests:
            request = codec.decode(encoded, (Request, Instance))
            called: set[str] = set()
            self.call_under_way = request
            sys.setrecursionlimit(RECURSION_LIMIT)
            try:
                with calling.tracing(self.loader.modules.values(), target.peers if trace else (), called):
                    outputs, problems = caller(request, one_model)
                error = None
            except BaseException as raised:
                outputs, problems, error = {}, {}, self.files.describe(raised)
            self.call_under_way = None
            printed = self.printed.take()
            reply = codec.encode(("reply", outputs, problems, error, printed, sorted(called)))
            if len(reply) > size_limit:
                problems = dict.fromkeys(outputs, TOO_LARGE)
                reply = codec.encode(("reply", {}, problems, None, printed, []))
            self.send(reply)

    def report_where_stuck(self) -> None:
        """A worker that runs out of time is killed, so it says where it is beforehand."""
        seen, main = None, threading.main_thread().ident or 0
        while True:
            time.sleep(SECONDS_BEFORE_STUCK)
            if seen is not None and seen is self.call_under_way:
                stack = list(traceback.walk_stack(sys._current_frames()[main]))
                self.tell("stuck", self.files.frames(stack[::-1]))
                del stack  # or its frames would keep the call's tensors alive
            seen = self.call_under_way


class _Printed(io.BytesIO):
    """Standard output that keeps the start of what is written to it, and drops the rest."""

    def write(self, data: Any) -> int:
        super().write(data[: max(0, PRINTED_BYTES_KEPT - self.tell())])
        return len(data)

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open for the next call."""

    def take(self) -> str:
        text = self.getvalue().decode(errors="replace")
        self.seek(0)
        self.truncate()
        return text
