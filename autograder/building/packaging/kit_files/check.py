"""Check your work: `python check.py`, or `python check.py NAME` for one function or check."""

# Any Python can read this file, so that an old one gets to say that it is too old.
import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit("The self-check needs Python 3.10 or later, and this is " + sys.version.split()[0] + ".")

try:
    import autograder

    # With this folder last, a helper of yours that is called random.py or code.py breaks no library.
    sys.path.sort(key=lambda entry: entry == autograder.__path__[0][: -len("/autograder")])
    import psutil  # noqa: F401
    import rich  # noqa: F401

    from autograder.engine.entry import selfcheck
except ImportError as error:
    if str(error.name).startswith("autograder"):
        sys.exit("The folder autograder beside check.py is missing or incomplete. Unpack the whole kit.")
    sys.exit(
        str(error) + '\nRun `pip install -r requirements.txt` first. If that fails, see "Installing" in README.md.'
    )

case = selfcheck.case

if __name__ == "__main__":
    selfcheck.main()
