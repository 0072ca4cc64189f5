"""The two ways to start a worker: forked from a server that has the libraries loaded, or on its own."""

import contextlib
import gc
import importlib
import os
import signal
import socket
import sys

from autograder.engine.worker import session


def serve_forks(control_fd: int) -> None:
    """Fork one worker at a time. This process never sees a case or a line of student code.

    A request is either the names of modules to import, or the two pipes of a new worker.
    """
    control = socket.socket(fileno=control_fd)
    problem = None
    while True:
        request, fds, _, _ = socket.recv_fds(control, 1 << 16, 2)
        if not request:
            os._exit(0)
        if not fds:
            problem = problem or _preload(request.decode().split())
            continue
        pid = os.fork()
        if pid == 0:
            control.close()
            _work(fds[0], fds[1], problem)
        for fd in fds:
            os.close(fd)
        with contextlib.suppress(OSError):
            control.send(b"started")
            control.recv(100)  # the grader is done with this worker, or has itself been killed
        os.kill(pid, signal.SIGKILL)
        control.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def serve_alone(*modules: str) -> None:
    """Be one worker, talking over standard input and output. Needs nothing that Windows lacks."""
    requests, replies = os.dup(0), os.dup(1)
    _silence(0, 1)
    _work(requests, replies, _preload(list(modules)))


def _preload(modules: list[str]) -> str | None:
    """Import the modules, run any `warm_up` of theirs, and say what is wrong if one is broken."""
    gc.disable()  # collections take a fifth of the time of importing torch, and free nothing
    try:
        for name in modules:
            if name not in sys.modules:
                getattr(importlib.import_module(name), "warm_up", lambda: None)()
    except Exception as error:
        return f"Importing {name} failed with {type(error).__name__}: {error}"
    finally:
        gc.freeze()  # or each fork's first collection would copy every page
        gc.enable()
    return None


def _silence(*fds: int) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for fd in fds:
        os.dup2(null, fd)
    os.close(null)


def _work(requests_fd: int, replies_fd: int, problem: str | None) -> None:
    try:
        _silence(0, 1, 2)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # or an interrupt from outside would be the student's exception
        session.Session(open(requests_fd, "rb"), open(replies_fd, "wb")).run(problem)  # noqa: SIM115
    finally:
        os._exit(1)  # no exit handlers: they may be the student's
