"""Testing a fact's own statement: on examples that its shapes suggest, and on built ones that are then disturbed."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from fractions import Fraction
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from lticheck.quantities import Complex, Matrix, matrix, real, sqrt
from lticheck.reading.hooks import callee
from lticheck.reading.statement import Statement
from lticheck.strategies import matrices
from lticheck.terms.binding import instance, rewrite
from lticheck.terms.language import TENDS, is_limit
from lticheck.terms.syntax import MatrixTerm, node
from lticheck.terms.tree import conjuncts

FAR_INDEX, NEAR_LIMIT = 80, Fraction(1, 10**9)
_AMOUNTS = (-2, -1, Fraction(-1, 2), Fraction(-1, 16), Fraction(1, 16), Fraction(1, 2), 1, 3)
DISTURBANCES = st.none() | st.tuples(st.integers(0, 359), st.integers(0, 35), st.sampled_from(_AMOUNTS))
_disturbance: ContextVar[Any] = ContextVar("lticheck_disturbance", default=None)


def evaluable(statement: Statement, *, cut_off: bool = False) -> Statement:
    """With a quadratic form as its symmetric matrix.

    `cut_off` follows a sequence only to FAR_INDEX. That can fail a true statement, so it needs examples chosen for it.
    """

    def form(X: Any) -> Any:
        X = rewrite(X, change)
        return (X + X.T) / 2

    def change(item: Any, _: int) -> Any:
        if item.op in ("psd_leq", "eig_min"):
            return node(item.op, *map(form, item.args))
        if not cut_off:
            return None
        if item.op == "==" and is_limit(item) and item.args[0].args[0] is TENDS and not item.loose:
            sequence, limit = item.args[0].args[1:]
            return abs(instance(sequence, FAR_INDEX) - limit) <= NEAR_LIMIT * (1 + abs(limit))
        if item.op == "forall" and (body := item.args[0].args[1]).op == "implies" and body.args[0].op == "<=":
            inside = node("implies", body.args[0] & (body.args[0].args[1] <= FAR_INDEX), body.args[1])
            return node("forall", node("lambda", item.args[0].args[0], inside, hint=item.args[0].hint))
        return None

    premises = [rewrite(part, change) for premise in statement.premises for part in conjuncts(premise)]
    return replace(statement, premises=premises, conclusion=rewrite(statement.conclusion, change))


def shaped(statement: Statement) -> dict[str, Any]:
    """Strategies for the matrices, whose sizes are drawn first and agree where the statement needs it."""
    symbols = {name: X for name, X in statement.symbols.items() if isinstance(X, MatrixTerm)}
    place = {size: k for k, size in enumerate(dict.fromkeys(n for X in symbols.values() for n in (X.rows, X.columns)))}
    for fit in (x for x in statement.ranges if x.op == "==" and all(side in place for side in x.args)):
        old, new = (place[side] for side in fit.args)
        place = {size: new if k == old else k for size, k in place.items()}

    def strategy(X: MatrixTerm) -> Any:
        def of(sizes: list[int]) -> Any:
            rows, columns = sizes[place[X.rows]], sizes[place[X.columns]]
            special = [matrices(rows, symmetric=True), matrices(rows, semidefinite=True)] if rows == columns else []
            return st.one_of(matrices(rows, columns, max_norm=4), *special)

        return of

    sizes = st.lists(st.integers(1, 3), min_size=len(place), max_size=len(place))
    return {"sizes": sizes, **{name: strategy(X) for name, X in symbols.items()}} if symbols else {}


def disturbing(test: Callable[..., Any]) -> Callable[..., Any]:
    """An author builds examples that meet the premises. Only those nearby can show that a premise is missing."""

    def body(disturbance: Any, **arguments: Any) -> Any:
        token = _disturbance.set(disturbance)
        try:
            return callee(test)(**arguments)
        finally:
            _disturbance.reset(token)

    return body


def disturbed(values: dict[str, Any], sorts: dict[str, str]) -> dict[str, Any]:
    """The values, with one of them changed if the running test asks for it."""
    if _disturbance.get() is None or not values:
        return values
    which, where, amount = _disturbance.get()
    name = sorted(values)[which % len(values)]
    value, sort = values[name], sorts[name]
    if sort == "matrix":
        (rows, columns), mirrored = value.shape, which // len(values) % 3 - 1
        i, j = divmod(where % (rows * columns), columns)
        bump = matrix([[amount * (k == i and l == j) for l in range(columns)] for k in range(rows)])
        changed = value + bump + (mirrored * bump.T if rows == columns else 0 * bump)
    elif sort == "function":

        def changed(index: int, *more: int) -> Any:
            return value(index, *more) + amount * (index == where % 5)

    else:
        changed = (
            value + int(amount) if sort == "integer" else real(value) * amount if where % 2 else real(value) + amount
        )
    return values | {name: changed}


def simple_eigenvalues(A: Matrix) -> list[Complex]:
    """An example counts only if they are Gaussian rationals."""
    found = []
    for factor, times in A.exact().charpoly().factor()[1]:
        assume(factor.degree() <= 2)
        *lower, top = map(real, factor.coeffs())
        middle = -lower[-1] / top / len(lower)
        if len(lower) == 1:
            found += [Complex(middle, real(0))] * times
        else:
            assume((square := lower[0] / top - middle**2) > 0 and sqrt(square).rational() is not None)
            found += [Complex(middle, sqrt(square)), Complex(middle, -sqrt(square))] * times
    return found
