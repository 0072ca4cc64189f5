"""Which modules the server imports once, for all its workers."""

import re

from autograder.cases.suite import Suite

# Slow to import, so a submission that names one gets it from the server, and not again in each fork.
_HEAVY_MODULES = {
    "sklearn": ["sklearn.metrics", "sklearn.linear_model", "sklearn.covariance"],
    "scipy": ["scipy.special", "scipy.linalg"],
    "matplotlib": ["matplotlib.pyplot"],
    "networkx": ["networkx"],
    "nltk": ["nltk"],
}


def engine_modules(suite: Suite) -> list[str]:
    needs_torch = any(function.target.tensors for function in suite.functions)
    return ["torch", "autograder.engine.worker.calls.tensors"] if needs_torch else []


def heavy_modules(suite: Suite, code: str) -> list[str]:
    imports = "\n".join(re.findall(r"\b(?:import|from) .*", code))
    named = [name for name in _HEAVY_MODULES if name in suite.libraries and re.search(rf"\b{name}\b", imports)]
    return [module for name in named for module in _HEAVY_MODULES[name]]
