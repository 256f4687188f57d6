"""A certified, property-based theorem checker for linear systems."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lticheck.claims.model import Settings as Settings
    from lticheck.claims.model import unchecked as unchecked
    from lticheck.claims.outline import Heading as Heading
    from lticheck.claims.outline import Outline as Outline
    from lticheck.closed_forms.claims import closed_form as closed_form
    from lticheck.proofs.claims import claim as claim
    from lticheck.proofs.derivations import derivation as derivation
    from lticheck.proofs.facts import fact as fact
    from lticheck.proofs.facts import imported as imported
    from lticheck.proofs.families import family as family
    from lticheck.proofs.sharp_constants import sharp_constant as sharp_constant
    from lticheck.quantities import *
    from lticheck.report.analysis import analyze as analyze
    from lticheck.search.audit import power_audit as power_audit
    from lticheck.search.constants import best_constant as best_constant
    from lticheck.simulation.complexity import sample_complexity as sample_complexity
    from lticheck.simulation.estimator import least_squares as least_squares
    from lticheck.simulation.monte_carlo import estimation_errors as estimation_errors
    from lticheck.simulation.monte_carlo import simulate as simulate
    from lticheck.statistics.claim import statistical as statistical
else:
    # Names load on first use, so that the command line and the pytest plugin start at once.
    _MODULES = {
        "report.analysis": "analyze",
        "claims.model": "Settings unchecked",
        "claims.outline": "Heading Outline",
        "closed_forms.claims": "closed_form",
        "proofs": "claim derivation fact family imported",
        "proofs.sharp_constants": "sharp_constant",
        "search.audit": "power_audit",
        "search.constants": "best_constant",
        "simulation.complexity": "sample_complexity",
        "simulation.estimator": "least_squares",
        "simulation.monte_carlo": "estimation_errors simulate",
        "statistics.claim": "statistical",
    }
    _HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

    def __dir__() -> list[str]:
        language = vars(import_module("lticheck.quantities")).items()
        return sorted([*_HOMES, *(name for name, x in language if name[0] != "_" and not isinstance(x, ModuleType))])

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return __dir__()
        if name not in _HOMES and (name[0] == "_" or find_spec(f"lticheck.{name}") or name not in __dir__()):
            raise AttributeError(f"module 'lticheck' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f"lticheck.{_HOMES.get(name, 'quantities')}"), name)
        return value
