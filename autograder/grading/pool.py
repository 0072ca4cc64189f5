"""Grade on several cores. Each process of the pool has a launcher of its own."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Any, TypeVar

from autograder.sandbox.launchers import Launcher, new_launcher

Job = TypeVar("Job")
Result = TypeVar("Result")

_state: dict[str, Any] = {}  # of one process of the pool


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    task: Callable[[Job, Launcher], Result], jobs: Iterable[Job], processes: int, secrets: list[Path] | None
) -> Iterator[Result]:
    """Results as they are finished. `task` is sent to each process once, so it may be large."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(processes, context, _start, (task, secrets))
    try:
        for future in as_completed([pool.submit(_run, job) for job in jobs]):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(task: Any, secrets: list[Path] | None) -> None:
    def follow_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    _state.update(task=task, secrets=secrets, launcher=None)


def _run(job: Any) -> Any:
    if not (_state["launcher"] and _state["launcher"].is_alive()):
        _state["launcher"] = new_launcher(_state["secrets"])
    return _state["task"](job, _state["launcher"])
