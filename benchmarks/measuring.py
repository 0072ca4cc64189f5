"""Time a whole process, and the memory of its tree. Linux only."""

import contextlib
import os
import resource
import subprocess
import sys
import time

import psutil

PGMGRADE = [sys.executable, "-m", "autograder"]


def on_cores(count):
    """For `preexec_fn`."""
    return lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])


def seconds(*command, cores=None, check=True, **options):
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=check, capture_output=True, preexec_fn=on_cores(cores), **options)
    return time.perf_counter() - start


def cpu_seconds(*command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime - before.ru_utime) + (after.ru_stime - before.ru_stime)


def seconds_and_megabytes(*command, cores=None, every=0.02):
    """Memory is the peak sum of proportional set sizes, which counts a page that forks share once."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, preexec_fn=on_cores(cores)) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in tree))
            time.sleep(every)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak >> 20
