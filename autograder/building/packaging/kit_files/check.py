"""Check your work: `python check.py`, or `python check.py NAME` for one function or check."""

import sys

try:
    from autograder.engine.entry.selfcheck import case, main
except ModuleNotFoundError as error:
    sys.exit(f"{error}. Run `pip install -r requirements.txt` first.")

__all__ = ["case"]

if __name__ == "__main__":
    main()
