"""The two programs that ship with stored cases: Gradescope's grader, and a student's self-check."""
