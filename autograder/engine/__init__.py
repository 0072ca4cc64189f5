"""The grader itself. With `cases`, this is all that a bundle holds. It knows no assignment."""
