"""The tree models of the 2021 handout. Its kit holds this folder."""
