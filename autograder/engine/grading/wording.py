"""Failures and cases in a student's terms."""

import builtins
import textwrap

from autograder.cases.calls import BACKWARD, GRADIENT_OF, OVERWRITTEN
from autograder.cases.display import printable, show
from autograder.cases.suite import Case, Kind, Limits, Suite, output_of
from autograder.engine.sandbox.replies import Failure, Frame, Reply
from autograder.engine.sandbox.runner import SECONDS_PER_STATEMENT, Loading
from autograder.engine.uploads.choosing import Submission

_MAIN_GUARD = 'Put code that trains, plots or reads files under if __name__ == "__main__":'


def name_of_case(case: Case) -> str:
    sizes = "".join(f", {name} = {size}" for name, size in case.size.items())
    return f"case {case.number} ({case.family}{sizes})" if case.visible else f"a hidden case ({case.family}{sizes})"


def what_stopped(failure: Failure, limits: Limits, kind: Kind | None = None) -> str:
    """One sentence that holds none of the student's own text."""
    seconds = limits.seconds_per_call * kind.patience if kind else SECONDS_PER_STATEMENT
    return {
        "raised": f"It raised {_built_in_type(failure)}.",
        "timeout": f"It timed out: it did not finish in {seconds:g} seconds. Look for an endless loop"
        + (", or for work that grows much faster than the input." if kind else ", or training that runs on import."),
        "skipped": "It was not run, because it had timed out on the simpler cases.",
        "budget": "It is too slow, or did not finish earlier: its calls used up the time limit of "
        f"{limits.seconds_per_function:g} seconds.",
        "deadline": f"The time limit for the whole submission, {limits.seconds_in_all:g} seconds, had passed.",
        "memory": f"It ran out of memory: the limit is {limits.memory_mb} MB beyond the libraries.",
        "disk": "It was stopped for writing too many files, or too much, to disk.",
        "crash": f"It crashed or ended the Python process ({failure.message}).",
        "malformed": "It wrote to the grader's own connection, so its results could not be read.",
    }[failure.kind]


def _built_in_type(failure: Failure) -> str:
    """A class that the student named could spell out a hidden case, so give the nearest built-in one."""
    known = (name for name in failure.types if isinstance(getattr(builtins, name, None), type))
    return next((name for name in known if issubclass(getattr(builtins, name), BaseException)), "an exception")


def traceback(failure: Failure, submission: Submission, libraries: tuple[str, ...]) -> str:
    """For a visible case: the student's frames, and the exception's own message."""
    lines = ["Traceback (most recent call last):" if failure.types else "It was here:"] * bool(failure.frames)
    for frame in failure.frames:
        lines += [f'  File "{frame[0]}", line {frame[1]}, in {frame[2]}', f"    {_source_line(frame, submission)}"]
    if failure.types:
        lines.append(f"{failure.types[0]}: {failure.message}".rstrip(": "))
    if "ModuleNotFoundError" in failure.types:
        installed = ", ".join(dict.fromkeys(("numpy", *libraries)))
        lines.append(f"If that module is yours, upload it. Otherwise do without it: you can rely on {installed}.")
    if "PermissionError" in failure.types:
        lines.append("Graded code cannot start processes, use the network or reach files outside its own folder.")
    return printable("\n".join(lines), 5000)


def hidden_failure(failure: Failure, submission: Submission, suite: Suite, kind: Kind) -> str:
    """For a hidden case: no more than the exception's type, and a line that exists in a file of our naming."""
    if failure.kind == "crash":
        return "It crashed or ended the Python process."
    frames = [frame for frame in failure.frames if frame[0] in suite.templates and _source_line(frame, submission)]
    place = "".join(f" That was at line {line} of {file}." for file, line, _ in frames[-1:])
    return what_stopped(failure, suite.limits, kind) + place


def _source_line(frame: Frame, submission: Submission) -> str:
    lines = submission.text(frame[0]).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines[frame[1] - 1].strip()[:200] if 0 < frame[1] <= len(lines) else ""


def inputs(case: Case) -> str:
    values = case.instance.arguments | {f"self.{name}": array for name, array in case.instance.weights.items()}
    return "Inputs:\n" + indented("\n".join(show(value, f"{name} = ") for name, value in values.items()))


def comparison(case: Case, facet: str, reply: Reply) -> str:
    output = output_of(facet)
    if output not in reply.outputs:
        if output.startswith(GRADIENT_OF) and BACKWARD in reply.problems:
            return f"backward raised {printable(reply.problems[BACKWARD])}"
        problem = reply.problems.get(output) or next(iter(reply.problems.values()), "missing")
        return f"{output} is {printable(problem)}."
    title = "Inputs that the call changed" if output == OVERWRITTEN else facet
    if output.startswith(GRADIENT_OF):
        title += ", for a fixed random weighting of the results"
    return f"{title}:\n{indented(case.expected[facet].contrast(reply.outputs[output]))}"


def loading_notes(loading: Loading, submission: Submission, limits: Limits, libraries: tuple[str, ...]) -> list[str]:
    notes = [
        f"{file} is not valid Python, so nothing in it can be graded. Mend it and submit again.\n"
        + traceback(failure, submission, libraries)
        for file, failure in loading.unusable.items()
    ]
    failures = list(loading.failures.items())
    # A NameError after another failure is almost always its echo.
    causes = failures[:1] + [entry for entry in failures[1:] if "NameError" not in entry[1].types]
    causes = [entry for entry in causes if not any(frame[0] in loading.unusable for frame in entry[1].frames)]
    for (file, line), failure in causes[:4]:
        source = _source_line((file, line, ""), submission)
        advice = "" if source.startswith(("import ", "from ", "def ", "class ")) else f"\n{_MAIN_GUARD}"
        detail = (
            traceback(failure, submission, libraries) if failure.kind == "raised" else what_stopped(failure, limits)
        )
        notes.append(
            f"The top-level code at line {line} of {file} did not complete when the file was imported. The rest of "
            f"the file was graded without it.\n{detail}{advice}"
        )
    if (loading.printed or loading.plotted) and not causes:
        did = " and ".join(["printed"] * bool(loading.printed) + ["plotted"] * loading.plotted)
        notes.append(f"Top-level code {did} when your files were imported. That costs no marks. {_MAIN_GUARD}")
    return notes


def indented(text: str) -> str:
    return textwrap.indent(text, "  ")
