"""The grader's side of a worker: starting it, watching it, and reading what it says with suspicion."""
