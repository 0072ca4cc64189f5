"""One module for each command, with a function `run`. They are imported only when they run."""
