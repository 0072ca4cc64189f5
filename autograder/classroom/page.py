"""report.html"""

from autograder.classroom.summary import Summary


def page_of(summary: Summary) -> bytes:
    return b""
