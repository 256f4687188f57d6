"""Reading the reasons off a found proof: which axioms it uses and where, and which squares."""

from collections.abc import Iterator

from lticheck.verifier.proofs.terms import Term, make, number, subterms
from lticheck.verifier.proofs.writing import Step

_SUMS, _PRODUCTS = ("+", "matrix_add"), ("*", "scale")
_NIL, _UNITY = number(0), number(1)


def axiom_used(step: Step) -> str:
    """Its name, if the step is an axiom or a lemma at some values."""
    return step.parents[0].terms[0] if step.rule == "instantiate" and step.parents[0].rule in ("axiom", "given") else ""


def squares_in(step: Step) -> Term | None:
    """The part of a witness that is made of squares, as one would write it."""
    squares = [_tidied(part) for part in _summands(step.terms[1]) if _has_a_square(part)]
    whole = None
    for square in squares:
        whole = square if whole is None else make("matrix_add" if square.shape else "+", whole, square)
    return whole


def _summands(term: Term) -> Iterator[Term]:
    if term.op in _SUMS:
        for part in term.args:
            yield from _summands(part)
    else:
        yield term


def _has_a_square(term: Term) -> bool:
    op, args = term.op, term.args
    if op == "*" and args[0] is args[1]:
        return args[0].op != "number" and _tidied(args[0]) is not _UNITY
    if op == "matmul" and args[0].op == "matmul":
        return args[0].args[0] is make("transpose", args[1]) and _tidied(args[1]).op != "eye"
    return op in (*_SUMS, *_PRODUCTS, "trace") and any(map(_has_a_square, args))


def _tidied(term: Term) -> Term:
    """The same value, without the factors of 1 and the identities that a search leaves in."""
    if term.op not in (*_SUMS, *_PRODUCTS, "-", "matrix_subtract", "matmul", "transpose", "trace"):
        return term
    if term.op == "matmul" and term.args[0].op == "matmul" and term.args[0].args[0] is make("transpose", term.args[1]):
        return _square(_tidied(term.args[1]), _tidied(term.args[0].args[1]))
    op, args = term.op, [_tidied(x) for x in term.args]
    first, last = args[0], args[-1]
    if op == "transpose":
        return _transposed(first)
    if op in (*_PRODUCTS, "matmul") and (last is _UNITY or (op == "matmul" and last.op == "eye")):
        return first
    if (op == "*" and first is _UNITY) or (op == "matmul" and first.op == "eye"):
        return last
    if op in ("-", "matrix_subtract") and (last is _NIL or last.op == "zeros"):
        return first
    if op in _SUMS and (positive := _opposite(last)):
        return make("-" if op == "+" else "matrix_subtract", first, positive)
    if op in _SUMS and (positive := _opposite(first)):
        return make("-" if op == "+" else "matrix_subtract", last, positive)
    return make("**", first, number(2)) if op == "*" and first is last else make(op, *args)


def _square(right: Term, middle: Term) -> Term:
    """X′ M X, or Y M Y′ with Y = X′ if that has fewer transposes."""
    left = _transposed(right)
    if sum(x.op == "transpose" for x in subterms(left)) < sum(x.op == "transpose" for x in subterms(right)):
        right = make("transpose", left)
    else:
        left = make("transpose", right)
    return make("matmul", left if middle.op == "eye" else make("matmul", left, middle), right)


def _transposed(X: Term) -> Term:
    if X.op in ("matrix_add", "matrix_subtract", "matmul"):
        return make(X.op, *map(_transposed, X.args[::-1] if X.op == "matmul" else X.args))
    if X.op == "scale":
        return make("scale", _transposed(X.args[0]), X.args[1])
    return X.args[0] if X.op == "transpose" else X if X.op == "eye" else make("transpose", X)


def _opposite(term: Term) -> Term | None:
    """Of a negative number, or of a product that ends in one."""
    if term.op == "number":
        return number(-term.args[0]) if term.args[0] < 0 else None
    factor = _opposite(term.args[1]) if term.op in _PRODUCTS else None
    return factor and (term.args[0] if factor is _UNITY else make(term.op, term.args[0], factor))
