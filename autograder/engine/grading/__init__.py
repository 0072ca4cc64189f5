"""Run a submission on stored cases, compare, and explain. Knows no assignment and needs no torch."""
