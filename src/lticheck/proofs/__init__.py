"""Proofs that one small checker accepts for all values of their variables. sympy loads when the first one runs."""

from lticheck.errors import Unproved
from lticheck.proofs.claims import claim
from lticheck.proofs.derivations import derivation
from lticheck.proofs.facts import Function, fact, imported
from lticheck.proofs.families import family
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.matrices import (
    SymbolicMatrix,
    diagonal,
    from_one,
    identity,
    matrix_variable,
    shift,
    side_by_side,
    unit,
)
from lticheck.proofs.proof import Proof
from lticheck.quantities import PI, E, binomial, cos, exp, log, maximum, minimum, sin, sqrt
from lticheck.terms.language import (
    all_of,
    every,
    every_entry,
    for_all,
    function_variables,
    implies,
    indicator,
    integer_variables,
    number,
    real_variables,
    tends,
    total,
)
from lticheck.terms.syntax import Formula, Term

__all__ = [
    "PI", "E", "Formula", "Function", "Proof", "SymbolicMatrix", "Term", "Theorem", "Unproved", "all_of", "binomial",
    "claim", "cos", "derivation", "diagonal", "every", "every_entry", "exp", "fact", "family", "for_all", "from_one",
    "function_variables", "identity", "implies", "imported", "indicator", "integer_variables", "log",
    "matrix_variable", "maximum", "minimum", "number", "real_variables", "shift", "side_by_side", "sin", "sqrt",
    "tends", "total", "unit",
]  # fmt: skip
