"""The Python that can become a general formula. A body that uses anything else runs as Python on each example.

Nothing here has a side effect, or looks at a symbol as an object. That is what lets one run on symbols stand for
every run on numbers. docs/python.md has the same list as a table, and a test keeps the two alike.
"""

import ast
import functools
import itertools
import math
import operator
from decimal import Decimal
from fractions import Fraction
from types import NoneType, SimpleNamespace
from typing import Any

import hypothesis
import numpy as np

from lticheck import strategies
from lticheck.exact.comparison import Comparison
from lticheck.exact.matrix import Matrix
from lticheck.exact.real import Real
from lticheck.quantities.complex import Complex
from lticheck.quantities.elementary import maximum, minimum
from lticheck.quantities.matrices import block, diag
from lticheck.quantities.staircase_form import Staircase
from lticheck.quantities.system import System
from lticheck.terms.language import Uninterpreted
from lticheck.terms.syntax import Expression, MatrixTerm

STATEMENTS: tuple[type, ...] = (
    ast.FunctionDef,
    ast.Return,
    ast.Assign,
    ast.AnnAssign,
    ast.AugAssign,
    ast.Expr,
    ast.Pass,
)
STATEMENTS += (ast.If, ast.For)
EXPRESSIONS: tuple[type, ...] = (
    ast.Constant,
    ast.Name,
    ast.Tuple,
    ast.List,
    ast.Dict,
    ast.Starred,
    ast.Attribute,
    ast.Subscript,
)
EXPRESSIONS += (ast.Slice, ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp)
EXPRESSIONS += (ast.Call, ast.Lambda, ast.ListComp, ast.GeneratorExp)

PLAIN_VALUES = (NoneType, type(...), bool, int, float, complex, str, range, Fraction, Decimal)
"""A name from outside the body may hold these, though not a subclass, which could redefine an operator."""
EXACT_VALUES = (Real, Matrix, Complex, System, Staircase, Comparison, Expression, np.number, np.bool_)

ATTRIBUTES: dict[Any, str] = {
    Real | Matrix | Complex | Expression | np.ndarray: "T shape real imag conj conjugate entry",
    int | float | complex | Fraction: "real imag conjugate",
    MatrixTerm: "rows columns equals",
    System: "A H B C n r m p",
    Staircase | SimpleNamespace: "blocks couplings coupling_blocks",
    dict: "items keys values",
}

REARRANGING: tuple[Any, ...] = (list, tuple, zip, enumerate, reversed, map, functools.reduce)
REARRANGING += (itertools.product, itertools.combinations, itertools.permutations, itertools.pairwise)
"""These pass their items on without looking at them."""
TAKE_ITERATORS = (*REARRANGING, sum, all, any, max, min, math.fsum, math.prod, maximum, minimum, diag, block)
"""An iterator is spent by its use, so it may only go straight into one of these, a loop or an unpacking."""

ELEMENTARY = "sqrt exp log log2 log10 log1p expm1 sin cos tan sinh cosh tanh floor ceil fabs hypot"
OPERATORS = "add sub mul truediv matmul pow and_ or_"
FUNCTIONS: tuple[Any, ...] = (
    *TAKE_ITERATORS,
    *(abs, len, range, int, float, bool, complex, pow, divmod, round, Fraction, hypothesis.assume),
    *(math.comb, math.factorial, math.pow, np.abs, np.square, np.power, np.maximum, np.minimum),
    *(getattr(module, name) for module in (math, np) for name in ELEMENTARY.split()),
    *(getattr(operator, name) for name in OPERATORS.split()),
    *(hypothesis.strategies.integers, hypothesis.strategies.floats),
    *(getattr(strategies, name) for name in strategies.__all__),
)
_LANGUAGE = ("lticheck.quantities.", "lticheck.terms.language", "lticheck.proofs.matrices", "lticheck.proofs.textbook.")

_SPELLINGS = {
    ast.NamedExpr: "`:=`",
    ast.JoinedStr: "an f-string",
    ast.Set: "a set",
    ast.SetComp: "a set",
    ast.DictComp: "a dictionary comprehension",
    ast.ClassDef: "`class`",
    ast.Delete: "`del`",
    ast.ImportFrom: "`import`",
    ast.YieldFrom: "`yield`",
}


def is_among(function: Any, listed: tuple[Any, ...]) -> bool:
    return any(function is other for other in listed)


def is_listed_function(function: Any) -> bool:
    """Whether it is above, or belongs to lticheck's own language."""
    is_ours = str(getattr(function, "__module__", "")).startswith(_LANGUAGE) or isinstance(function, Uninterpreted)
    return is_ours or is_among(function, FUNCTIONS)


def is_listed_attribute(owner: Any, name: str) -> bool:
    return any(isinstance(owner, kinds) and name in names.split() for kinds, names in ATTRIBUTES.items())


def unlisted_syntax(node: ast.AST) -> str:
    """What to call this piece of syntax, if it is not on the list."""
    if isinstance(node, ast.stmt | ast.expr) and not isinstance(node, STATEMENTS + EXPRESSIONS):
        return _SPELLINGS.get(type(node), f"`{type(node).__name__.lower()}`")
    if isinstance(node, ast.Attribute | ast.Subscript | ast.Starred) and isinstance(node.ctx, ast.Store):
        return f"assigning to `{ast.unparse(node)}`"
    if isinstance(node, ast.FunctionDef) and node.decorator_list:
        return "a decorator inside a function"
    return ""
