"""Named entities, for the chain CRF of the 2020 handout."""
