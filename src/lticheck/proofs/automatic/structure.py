"""What is read off the way a matrix is built: that it is definite, that its rank is low, and its factors."""

from collections.abc import Iterator
from typing import Any

from lticheck.proofs import library
from lticheck.proofs.automatic.knowledge import Effort, Knowledge, split
from lticheck.proofs.automatic.patterns import bare, summands
from lticheck.proofs.automatic.rewriting import single
from lticheck.proofs.automatic.spellings import shortened
from lticheck.proofs.automatic.words import WordSum, add, multiply
from lticheck.proofs.kernel import Theorem
from lticheck.proofs.textbook import norms as laws
from lticheck.terms.syntax import Formula, MatrixTerm, node, scalar
from lticheck.terms.tree import subtrees

_BY_OPERATION = {"matrix_add": "rank_of_sum", "matrix_subtract": "rank_of_difference", "matmul": "rank_of_product"}
_BY_OPERATION |= {"scale": "rank_of_multiple", "transpose": "rank_of_transpose"}
_FROBENIUS = {"matrix_add": "frobenius_triangle", "matrix_subtract": "frobenius_of_difference"}
_FROBENIUS |= {
    "matmul": "frobenius_of_product",
    "scale": "frobenius_homogeneous",
    "transpose": "frobenius_of_transpose",
}


def show_definite(known: Knowledge, goal: Formula) -> Theorem | None:
    """For a goal eig_min(X) > 0 or det(X) != 0."""
    zero, value = goal.args if goal.op == "<" else goal.args[::-1]
    if (goal.op, value.op) not in (("<", "eig_min"), ("!=", "det")) or zero is not scalar(0) or not library.usable():
        return None
    X = value.args[0]
    lemmas = _lemmas(known, X) if goal.op == "<" else _lemmas_on_inverses(known, X)
    pieces = (piece for lemma in lemmas for piece in split(lemma))
    shown = next(filter(None, (known.discharged(x, Effort.PRODUCTS) for x in pieces if x.statement is goal)), None)
    return shown and known.remember(shown)


def _lemmas(known: Knowledge, X: Any) -> Iterator[Theorem]:
    if (node("det", X) != 0) in known.shown:
        yield library.definite_if_invertible(X)
    if X.op == "eye":
        yield library.identity_is_definite(X.args[0])
    elif X.op == "scale":
        yield library.multiple_is_definite(X.args[1], X.args[0])
    elif X.op in ("inv", "sqrtm"):
        yield (library.inverse_is_definite if X.op == "inv" else library.root_of_definite)(X.args[0])
    parts = [bare(part) for part in summands(X)]
    yield from (library.definite_above(part, X) for part in parts if part is not X and part.op != "matmul")
    for D in _operands(known, "norm", X):
        for floor in (*_floors(known, X + D), *_floors(known, X - D)):
            yield library.definite_despite_change(X, D, floor)


def _operands(known: Knowledge, op: str, X: Any) -> list[Any]:
    """The other matrices of the same shape of which this function is in the problem."""
    size = known.algebra.size
    others = (item.args[0] for item in known.atoms(op) if item.args[0] is not X)
    return [Y for Y in others if size(Y.rows) == size(X.rows) == size(Y.columns)]


def _floors(known: Knowledge, X: Any) -> list[Any]:
    """[c] if X is cI, or else the least eigenvalue of X if the problem holds that."""
    algebra = known.algebra
    poly = algebra.reduce(algebra.expand(X))
    if poly and not any(word for _, word in poly):
        return [algebra.term(poly)]
    return [node("eig_min", Y) for Y in _operands(known, "eig_min", X) if algebra.reduce(algebra.expand(Y)) == poly]


def _shifts(known: Knowledge, X: Any, A: Any) -> Iterator[tuple[Any, Any]]:
    """The c and h for which X is cI − hA, and those for which it is hA − cI."""
    algebra = known.algebra
    whole, part = (algebra.reduce(algebra.expand(Y)) for Y in (X, A))
    for (_, word), weight in [(monomial, c) for monomial, c in part.items() if monomial[1] and not monomial[0]][:1]:
        slope: WordSum = {(scalars, ()): c / weight for (scalars, its), c in whole.items() if its == word}
        if slope:
            rest = algebra.reduce(add(whole, multiply(slope, part), -1))
            if not any(its for _, its in rest):
                yield algebra.term(rest), algebra.term(add({}, slope, -1))
                yield algebra.term(add({}, rest, -1)), algebra.term(slope)


def _lemmas_on_inverses(known: Knowledge, X: Any) -> Iterator[Theorem]:
    if X.op in ("matrix_add", "matrix_subtract") and X.args[0].op == "eye":
        if known.has_met(node("norm", X.args[1])):
            yield library.invertible_near_identity(X.args[1])
        if known.has_met(node("spectral_radius", X.args[1])):
            yield library.stable_has_no_integrator(X.args[1])
    for A in _operands(known, "spectral_abscissa", X):
        yield from (library.invertible_past_abscissa(X, A, c, h) for c, h in _shifts(known, X, A))
    if known.has_met(node("rank", X)):
        yield library.full_rank_is_invertible(X)
    yield library.definite_is_invertible(X)


def learn_ranks(known: Knowledge, goal: Formula) -> None:
    """Bound each rank in the goal by those of its summands and factors, and so by their sizes."""
    waiting = [x for x in subtrees(goal) if x.op == "rank" and not x.loose and x not in known.taken]
    for item in waiting if waiting and library.usable() else ():
        known.taken.add(item)
        known.meet(item)
        X = bare(item.args[0])
        if X.op in _BY_OPERATION:
            X = bare(shortened(known.algebra, X, len(summands(X))))
        if X.op in _BY_OPERATION:
            known.learn(getattr(library, _BY_OPERATION[X.op])(*X.args[:: -1 if X.op == "scale" else 1]))
            waiting += [node("rank", part) for part in X.args if isinstance(part, MatrixTerm)]
    if waiting:
        known.settle()


def frobenius_bounds(known: Knowledge, goal: Formula) -> list[Theorem]:
    """Each Frobenius norm in the goal, bounded along the sums and products of its matrix."""
    waiting = [x.args[0] for x in subtrees(goal) if x.op == "frobenius_norm" and not x.loose and library.usable()]
    found: list[Theorem] = []
    for X in map(bare, waiting):
        if X.op not in _FROBENIUS:
            continue
        found.append(getattr(library, _FROBENIUS[X.op])(*X.args[:: -1 if X.op == "scale" else 1]))
        if X.op == "matmul":
            by_one_factor = library.frobenius_of_left_multiple, library.frobenius_of_right_multiple
            found += [f(*X.args) for f, Y in zip(by_one_factor, X.args, strict=True) if known.has_met(node("norm", Y))]
        waiting += [Y for Y in X.args if isinstance(Y, MatrixTerm) and not known.has_met(node("frobenius_norm", Y))]
    return found


def meet_factors(known: Knowledge, goal: Formula) -> None:
    """Bring into sight the norm of each factor of a product whose norm the goal holds, if lemmas may bound that."""
    algebra = known.algebra
    for item in [x for x in subtrees(goal) if x.op == "norm" and not x.loose and library.usable()]:
        poly = algebra.reduce(algebra.expand(item.args[0]))
        for (scalars, word), weight in poly.items() if len(poly) == 1 else ():
            if scalars and word:
                product = algebra.term(single(((), word)), True)
                known.learn(laws.homogeneous(algebra.term({(scalars, ()): weight}), product))
            factors = [algebra.atoms[letter // 2] for letter in word]
            for X in (X for X in factors if len(factors) > 1 and X.op != "variable"):
                known.meet(node("norm", X))
    known.settle()


def learn_mirrored_norms(known: Knowledge, goal: Formula) -> None:
    """That a norm which is new in the goal equals a known one, of the matrix's negative or transpose."""
    for item in [x for x in subtrees(goal) if x.op == "norm" and not x.loose and not known.has_met(x)]:
        X = item.args[0]
        for Y, c in ((-X, -1), (X.T, 1)):
            if known.has_met(node("norm", Y)):
                known.learn(laws.homogeneous(c, X))
