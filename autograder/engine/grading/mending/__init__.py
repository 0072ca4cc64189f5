"""Search for a small edit that makes a function right, and find the line that is at fault."""
