"""The 2020 handout, section 1."""
