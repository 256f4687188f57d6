"""Between lticheck's terms and the checker's. A claim means to the checker what `to_checker` makes of it."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from itertools import count
from typing import Any

from lticheck.errors import Unproved
from lticheck.exact.scalar_operations import WIDENING_ULPS
from lticheck.quantities import injections  # noqa: F401  (records a function that only axioms use)
from lticheck.terms.language import DIVERGES, TENDS, Uninterpreted
from lticheck.terms.syntax import node, scalar
from lticheck.terms.tree import Node, Record, subtrees
from lticheck.verifier import Refused
from lticheck.verifier.proofs.axioms import SIGNATURES
from lticheck.verifier.proofs.terms import Term, make, number, variable

THEORY_FUNCTIONS: dict[str, Record] = {"tends": TENDS, "diverges": DIVERGES}
"""The checker's functions that only proofs use, so that a term holds their records."""
_USERS_FUNCTIONS: dict[str, Record] = {}
_ROUNDING = Uninterpreted("rounding")
_LETTERS = {"integer": "ijkl", "real": "xyzt", "function": "fghu"}
_serial = count(1)


@cache
def _fresh_name(name: str, tag: object) -> str:
    return f"{name}#v{next(_serial)}"


@cache
def _function_name(record: Record) -> str:
    """Two functions with one name are still two."""
    name = record.name if record.name not in _USERS_FUNCTIONS else _fresh_name(record.name, record)
    _USERS_FUNCTIONS[name] = record
    return name


def to_checker(item: Node) -> Term:
    try:
        return _translated(item, ())
    except Refused as cause:
        raise Unproved(f"a proof cannot speak of {item}: {cause}") from None


@lru_cache(maxsize=16384)
def _translated(item: Any, sorts: tuple[str, ...]) -> Term:
    """`sorts` are those of the enclosing binders, innermost first."""
    op, args = item.op, item.args

    def of(x: Node) -> Term:
        return _translated(x, sorts[: x.loose])

    match op:
        case "number":
            return number(args[0])
        case "bound":
            return make(op, args[0], sorts[args[0]])
        case "variable":
            is_fresh = len(args) == 3
            return (
                variable(_fresh_name(args[0], args[2]), args[1])
                if is_fresh
                else variable(*args[:2], *map(of, args[2:]))
            )
        case "lambda":
            return make(op, args[0], _translated(args[1], (args[0], *sorts)[: args[1].loose]))
        case "named":
            return of(args[2])
        case "from_one":
            return of(args[0])
        case "entry":
            return make("element", of(args[0]), *(make("+", of(index), number(1)) for index in args[1:]))
        case "hstack" | "vstack":
            return reduce(partial(make, op), map(of, args))
        case "assemble":
            return make(op, *map(number, args[:2]), *map(of, args[2:]))
        case "select":
            entries = (make("element", of(args[0]), number(i + 1), number(j + 1)) for i in args[1] for j in args[2])
            return make("assemble", number(len(args[1])), number(len(args[2])), *entries)
        case "float":  # A proof has to hold for whatever the float may be the rounding of. A sine lies in [-1, 1].
            value, ulp = map(Fraction, args)
            return of(value + ulp * WIDENING_ULPS * node("sin", _ROUNDING(value)))
        case "call" if args[0] in THEORY_FUNCTIONS.values():
            return make(args[0].name, *map(of, args[1:]))
        case "call":
            return make(op, _function_name(args[0]), *map(of, args[1:]))
    if op not in (*SIGNATURES, "apply", "forall"):
        raise Refused(f"the checker does not know {op}")
    return make(op, *map(of, args))


def parts_by_term(*items: Node) -> dict[Term, Any]:
    """The outermost part of these that each term translates."""
    found: dict[Term, Any] = {}
    for part in (part for item in items for part in subtrees(item) if not part.loose):
        found.setdefault(to_checker(part), part)
    return found


def from_checker(term: Term, known: Mapping[Term, Any] | None = None) -> Any:
    """Where `known` has a part, it is written as there, with its names."""
    done: dict[Term, Any] = {}

    def visit(x: Any, depth: int) -> Any:
        if type(x) is not Term:
            return x
        if x not in done:
            done[x] = (
                known[x]
                if known and x in known
                else build(x, [visit(y, depth + (x.op == "lambda")) for y in x.args], depth)
            )
        return done[x]

    def build(x: Term, args: list[Any], depth: int) -> Any:
        match x.op:
            case "number":
                return scalar(args[0])
            case "bound":
                return node("bound", args[0])
            case "lambda":
                return node("lambda", *args, hint=_LETTERS[args[0]][depth % 4])
            case "assemble":
                return node("assemble", x.args[0].args[0], x.args[1].args[0], *args[2:])
            case "hstack" | "vstack" if args[0].op == x.op:
                return node(x.op, *args[0].args, args[1])
            case "call":
                return node("call", _USERS_FUNCTIONS[args[0]], *args[1:])
        return node("call", THEORY_FUNCTIONS[x.op], *args) if x.op in THEORY_FUNCTIONS else node(x.op, *args)

    return visit(term, 0)
