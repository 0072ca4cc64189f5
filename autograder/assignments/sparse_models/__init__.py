"""The 2020 handout, sections 2 and 3."""
