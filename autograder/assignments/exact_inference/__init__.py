"""The 2021 handout, section A."""
