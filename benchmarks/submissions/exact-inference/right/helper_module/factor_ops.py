"""A small table-factor class."""

import numpy as np


class Potential:
    def __init__(self, variables, values):
        self.variables = tuple(variables)
        self.values = np.array(values, dtype=float)

    def aligned(self, target):
        """The values with their axes in the order of target, and axes of length 1 for missing variables."""
        present = [v for v in target if v in self.variables]
        moved = self.values.transpose([self.variables.index(v) for v in present])
        sizes = dict(zip(self.variables, self.values.shape))
        return moved.reshape([sizes.get(v, 1) for v in target])

    def __mul__(self, other):
        union = self.variables + tuple(v for v in other.variables if v not in self.variables)
        return Potential(union, self.aligned(union) * other.aligned(union))

    def marginal(self, keep):
        """Sum out everything but keep. The result has its axes in the order of keep."""
        drop = tuple(i for i, v in enumerate(self.variables) if v not in keep)
        remaining = [v for v in self.variables if v in keep]
        summed = Potential(remaining, self.values.sum(axis=drop))
        return Potential(keep, summed.aligned(keep))


def multiply_all(potentials):
    result = Potential((), 1.0)
    for potential in potentials:
        result = result * potential
    return result
