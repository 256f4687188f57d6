"""Lists the axioms, so that `check` and pytest test each of them."""

from lticheck.proofs.textbook import (
    controllability,
    eigenvalues,
    elementary,
    entries,
    feedback,
    norms,
    series,
    staircase,
)

_MODULES = elementary, series, norms, eigenvalues, entries, controllability, staircase, feedback
AXIOMS = [declared for module in _MODULES for declared in vars(module).values()]
