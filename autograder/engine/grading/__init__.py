"""Run a submission on stored cases, find its mistakes, mark it and explain. Needs no torch."""
