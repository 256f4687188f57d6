"""A term with every definition of `theory/functions.toml` unfolded, and its matrices entry by entry."""

from functools import partial, reduce

from .terms import SIGNATURES, Term, instance, lifted, make, number, operands, substitute


def meaning(term: Term) -> Term | None:
    """The definition of the outermost function, at these operands. For a matrix it may be a binder i -> j -> entry."""
    op, args = term.op, term.args
    if op == "indicator" and args[0].op in ("and", "or"):
        p, q = (make("indicator", part) for part in args[0].args)
        return make("*", p, q) if args[0].op == "and" else make("-", make("+", p, q), make("*", p, q))
    if op == "entries":
        return args[2]  # type: ignore[no-any-return]
    if op == "assemble":
        return _table(_listed_entry(lifted(term, 2)))
    if op == "matrix_sum":
        summand, first, last = (lifted(x, 2) for x in args[:3])
        entry = make("element", summand.args[1], make("bound", 2, "integer"), make("bound", 1, "integer"))
        return _table(make("sum", make("lambda", "integer", entry), first, last))
    if op not in SIGNATURES or not (definition := SIGNATURES[op].definition):
        return None
    values, if_one = operands(term), SIGNATURES[op].if_one
    defined = substitute(if_one[1] if if_one and values[if_one[0]] is number(1) else definition, values)
    # Operands that do not fit could give the definition another shape than the term.
    return defined if defined.sort != "matrix" or defined.shape == term.shape else None


def _table(entry: Term) -> Term:
    """Inside, the row is the bound variable 1 and the column 0."""
    return make("lambda", "integer", make("lambda", "integer", entry))


def _listed_entry(X: Term) -> Term:
    def at(index: int, place: int) -> Term:
        return make("indicator", make("==", make("bound", index, "integer"), number(place + 1)))

    places = ((*divmod(k, X.args[1].args[0]), x) for k, x in enumerate(X.args[2:]) if x is not number(0))
    return reduce(partial(make, "+"), (make("*", at(1, i), make("*", at(0, j), x)) for i, j, x in places), number(0))


class Unfolder:
    def __init__(self) -> None:
        self._done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self._unfold(term)
        return self._done[term]

    def _unfold(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op in ("number", "variable", "bound"):
            return term
        if (defined := meaning(term)) is not None:
            if defined.op == "lambda":
                return make("entries", self(term.shape[0]), self(term.shape[1]), self(defined))
            return self(defined)
        if op == "element" and (defined := meaning(args[0])) is not None:
            if defined.op == "lambda":
                return self(instance(instance(defined, args[1]), args[2]))
            return self(make("element", defined, *args[1:]))
        return make(op, *[self(x) if type(x) is Term else x for x in args])
