"""A certified, property-based theorem checker for linear systems."""

from importlib import import_module
from typing import Any

# Names load on first use, so that the command line and the pytest plugin start at once.
_EXPORTS = {
    "errors": "InputError Undecided",
    "exact.real": "Real real",
    "exact.functions": "E PI cos exp log maximum minimum sin sqrt",
    "exact.comparison": "Comparison",
    "exact.matrix": "Matrix matrix",
    "exact.linalg": "block det diag eig_max eig_min eye inv norm pinv psd_leq rank sigma_min spectral_radius"
    " trace zeros",
    "control.system": "System",
    "report.analysis": "analyze",
    "control.gramians": "controllability_matrix gramian",
    "control.staircase_form": "controllability_index staircase",
    "control.uncontrollability": "distance_to_uncontrollability",
    "control.divergence": "kl_divergence two_point_bound",
    "search.sampled": "claim",
    "search.constants": "best_constant",
    "search.audit": "power_audit",
    "proofs.derivations": "derivation family",
    "proofs.facts": "fact",
    "simulation.complexity": "sample_complexity",
    "simulation.estimator": "least_squares",
    "simulation.monte_carlo": "estimation_errors simulate",
    "statistics.claim": "statistical",
    "claims.model": "Settings unchecked",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lticheck' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"lticheck.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
