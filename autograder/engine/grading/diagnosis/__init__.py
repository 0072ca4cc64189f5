"""Account for a function's wrong outputs, from those outputs alone."""
