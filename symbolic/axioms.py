"""Lists the axioms, so that pytest tests each of them, and `check` or `show` can be given their ids."""

from lticheck.proofs.textbook import (
    controllability,
    eigenvalues,
    elementary,
    entries,
    feedback,
    linear_algebra,
    lyapunov,
    norms,
    series,
    staircase,
)

_MODULES = elementary, series, norms, linear_algebra, eigenvalues, entries, controllability, staircase, feedback, lyapunov
AXIOMS = [declared for module in _MODULES for declared in vars(module).values()]
