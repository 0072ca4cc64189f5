"""Work on several cores."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from typing import Any, TypeVar

from autograder.engine.sandbox.launchers import CAN_FORK

Job = TypeVar("Job")
Result = TypeVar("Result")


_task: Callable[[Any], Any]  # in a process of the pool


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(task: Callable[[Job], Result], jobs: Iterable[Job], processes: int) -> Iterator[Result]:
    """Results in the order in which they are finished. Each process has its own copy of `task`.

    That copy can keep things between jobs. Without fork, the task is pickled.
    """
    context = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
    pool = ProcessPoolExecutor(processes, context, _start, (task,))
    try:
        for future in as_completed([pool.submit(_run, job) for job in jobs]):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(task: Callable[[Any], Any]) -> None:
    def follow_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    global _task
    _task = task
    threading.Thread(target=follow_parent, daemon=True).start()


def _run(job: Any) -> Any:
    return _task(job)
