"""What a TA takes off for each kind of error, as a share of the function's points."""

EDGE = 0.12  # only at size one, on ties, on zeros or on a graph in pieces
OVERFLOW = 0.18
CONVENTION = 0.18  # a sum for a mean, or the order or shape of results
END_TERM = 0.2  # a start, stop or root term
GRADIENT = 0.22  # right values, and broken gradients
SLIP = 0.25  # an index, a transpose, aliasing, a total that is not reset
MISUNDERSTOOD_STEP = 0.33
OTHER_QUANTITY = 0.55
WRONG_ALGORITHM = 0.7
EVERYTHING = 1.0

# Below this a mistake is one slip, however many functions repeat it. From here up each function pays in full.
NO_LONGER_A_SLIP = 0.5
REPETITION = 0.15  # of a slip's cost, in each function after the dearest

# The findings that need no knowledge of the assignment.
OF_FINDINGS = {
    "slip": SLIP,
    "results-swapped": CONVENTION,
    "transposed": CONVENTION,
    "wrong-shape": CONVENTION,
    "reversed": CONVENTION,
    "keys-reversed": CONVENTION,
    "wrong-sign": SLIP,
    "not-in-log-space": SLIP,
    "extra-logarithm": SLIP,
    "divided-by-size": CONVENTION,
    "times-size": CONVENTION,
    "ratio-of-sizes": CONVENTION,
    "off-by-constant": SLIP,
    "off-by-factor": CONVENTION,
    "reordered": SLIP,
    "normalised": SLIP,
    "truncated": SLIP,
    "imprecise": CONVENTION,
    "first-entry-wrong": SLIP,
    "last-entry-wrong": SLIP,
    "entries-missing": MISUNDERSTOOD_STEP,
    "overflow": OVERFLOW,
    "fails-at-size-1": EDGE,
    "fails-on-unusual-inputs": EDGE,
    "fails-on-large-inputs": MISUNDERSTOOD_STEP,
    "differs-further": EDGE,
    "fails-rarely": CONVENTION,
    "mostly-right": MISUNDERSTOOD_STEP,
    "sometimes-right": OTHER_QUANTITY,
    "most-numbers-right": MISUNDERSTOOD_STEP,
    "some-numbers-right": NO_LONGER_A_SLIP,
    "one-output-wrong": MISUNDERSTOOD_STEP,
    "path-misses-score": MISUNDERSTOOD_STEP,
    "gradient-cut": GRADIENT,
    "gradient-partial": GRADIENT,
    "gradient-not-finite": OVERFLOW,
    "gradient-in-place": GRADIENT,
    "gradient-error": GRADIENT,
    "inputs-overwritten": CONVENTION,
    "depends-on-earlier-calls": SLIP,
    "returns-none": EVERYTHING,
}
