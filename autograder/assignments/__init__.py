"""The built-in assignments. Each folder is laid out like a TA's own, but its solution is in reference/."""
