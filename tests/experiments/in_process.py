"""Run a command in this process, which has already paid for importing torch."""

from unittest import mock

from autograder import cli


def pgmgrade_here(*arguments):
    """The exit status."""
    with mock.patch("sys.argv", ["pgmgrade", *map(str, arguments)]):
        try:
            cli.main()
        except SystemExit as stop:
            return stop.code
    return 0
