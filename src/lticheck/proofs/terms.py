"""Terms and formulas, kept exactly as written.

A sympy expression turns x/x into 1 before anyone can ask whether x vanishes, so statements have their own trees.
Equal trees are one object, and bound variables are de Bruijn indices: `is` compares up to renaming.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from typing import Any, NoReturn, TypeVar
from weakref import WeakValueDictionary

from lticheck.errors import InputError

RELATIONS = ("<=", "<", "==", "!=")
CONNECTIVES = ("and", "or", "implies", "forall")
ENTRY = ""
"""In place of a name, it marks an entry of a matrix. The value is followed by i, j, rows and columns."""


class Unproved(Exception):
    """A step could not be justified. That does not make it false."""


@dataclass(frozen=True, eq=False)
class Function:
    """A real-valued function. Only the facts that mention it say more about it."""

    name: str
    latex: str = ""
    """A format string over the arguments."""
    evaluate: Callable[..., Any] | None = None
    domain: Callable[..., "Formula"] | None = None

    def __call__(self, *arguments: Any) -> "Term":
        return node("call", self, *map(term, arguments))


class Node:
    __slots__ = ("__weakref__", "args", "free", "hint", "loose", "op")
    op: str
    args: tuple[Any, ...]
    free: frozenset["Term"]
    loose: int
    """How many enclosing binders this node refers to."""
    hint: str
    """What to call a binder's variable in print."""

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError("terms and formulas cannot be changed")

    def __bool__(self) -> NoReturn:
        raise InputError(
            "a symbolic statement has no truth value: write (0 < x) & (x < 1) for 0 < x < 1, "
            "& and | for `and` and `or`, and indicator(...) for `if`"
        )

    def __repr__(self) -> str:
        from lticheck.proofs.printing import text

        return text(self)


def _operator(op: str, reflected: bool = False) -> Callable[[Any, Any], Any]:
    def apply(self: "Term", other: Any) -> Any:
        if hasattr(other, "scaled_by"):  # A matrix or a theorem, which knows how to be multiplied.
            return NotImplemented
        return node(op, scalar(other), scalar(self)) if reflected else node(op, scalar(self), scalar(other))

    return apply


class Term(Node):
    """A real number that depends on variables."""

    __slots__ = ()
    __hash__ = object.__hash__
    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __pow__, __rpow__ = _operator("**"), _operator("**", True)
    __le__, __ge__ = _operator("<="), _operator("<=", True)
    __lt__, __gt__ = _operator("<"), _operator("<", True)
    __eq__, __ne__ = _operator("=="), _operator("!=")

    def __neg__(self) -> "Term":
        return node("negative", scalar(self))

    def __abs__(self) -> "Term":
        return node("named", "abs({0})", r"\left|{0}\right|", self * (1 - 2 * node("indicator", self < 0)), self)

    def __call__(self, *arguments: Any) -> "Term":
        if sort_of(self) != "function":
            raise InputError(f"{self} is a number, not a function")
        return node("apply", self, *map(scalar, arguments))

    def __index__(self) -> NoReturn:
        raise InputError(
            f"{self} is symbolic: use total, every and the functions of lticheck.proofs, not range or math"
        )

    def __and__(self, other: Any) -> NoReturn:
        raise InputError("put each comparison in parentheses, as in (0 < x) & (x < 1)")

    __rand__ = __or__ = __ror__ = __and__


class Formula(Node):
    """A statement about terms."""

    __slots__ = ()

    def __and__(self, other: "Formula") -> "Formula":
        return node("and", self, formula(other))

    def __or__(self, other: "Formula") -> "Formula":
        return node("or", self, formula(other))


N = TypeVar("N", bound=Node)
_NODES: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()


def node(op: str, *args: Any, hint: str = "") -> Any:
    key = (op, *(id(arg) if isinstance(arg, Node) else arg for arg in args))
    made = _NODES.get(key)
    if made is None:
        made = _NODES[key] = object.__new__(Formula if op in RELATIONS or op in CONNECTIVES else Term)
        children = [arg for arg in args if isinstance(arg, Node)]
        free = frozenset([made] if op == "variable" else []).union(*(child.free for child in children))
        loose = args[0] + 1 if op == "bound" else max((child.loose for child in children), default=0)
        loose = max(loose - 1, 0) if op == "lambda" else loose
        for name, value in (("op", op), ("args", args), ("free", free), ("loose", loose), ("hint", hint)):
            object.__setattr__(made, name, value)
    return made


def term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, Rational) and not isinstance(value, bool):
        return node("number", Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float):
        raise InputError(
            f"the float {value!r} is not exact: write x / 3, Fraction(1, 3) or number(Fraction(1, 3)) ** n"
        )
    raise InputError(
        "a derivation takes integers, Fractions and terms built from its variables with the functions of "
        f"lticheck.proofs; got {type(value).__module__}.{type(value).__name__}"
    )


def scalar(value: Any) -> Term:
    value = term(value)
    if value.op in ("lambda", "matrix") or (value.op == "variable" and value.args[1] == "function"):
        raise InputError(f"{value} is not a number")
    return value


def formula(value: Any) -> Formula:
    if not isinstance(value, Formula):
        raise InputError(f"expected a comparison of terms, such as x <= 1; got {type(value).__name__}")
    return value


def variable(name: str, sort: str) -> Term:
    return node("variable", name, sort)


def fresh(name: str, sort: str) -> Term:
    """A variable that occurs nowhere else."""
    return node("variable", name, sort, object())


def sort_of(value: Term) -> str:
    """One of "integer", "real" and "function". An integer is a term that is visibly one."""
    op, args = value.op, value.args
    if op == "variable":
        return args[1]
    if op == "named":
        return sort_of(args[2])
    whole = (
        op == "indicator"
        or (op == "number" and args[0].denominator == 1)
        or (op in ("+", "-", "*", "negative") and all(sort_of(arg) == "integer" for arg in args))
        or (op == "**" and args[1].op == "number" and args[1].args[0] >= 0 and sort_of(args[0] + args[1]) == "integer")
    )
    return "integer" if whole else "real"


def of_sort(value: Any, sort: str) -> Term:
    value = term(value) if sort == "function" else scalar(value)
    if sort != "real" and sort_of(value) != sort:
        raise InputError(f"expected {'an integer' if sort == 'integer' else 'a function'}; got {value}")
    return value


def rewrite(root: N, replace: Callable[[Node, int], Node | None]) -> N:
    """Rebuild a tree from the top. `replace(node, binders above it)` gives a node's replacement, or None to descend."""
    done: dict[tuple[int, int], Any] = {}

    def visit(item: Any, depth: int) -> Any:
        if not isinstance(item, Node):
            return item
        if (id(item), depth) not in done:
            new = replace(item, depth)
            if new is None:
                new = node(item.op, *(visit(arg, depth + (item.op == "lambda")) for arg in item.args), hint=item.hint)
            done[id(item), depth] = new
        return done[id(item), depth]

    return visit(root, 0)


def substitute(root: N, values: Mapping[Term, Any]) -> N:
    terms: dict[Any, Term] = {name: of_sort(value, sort_of(name)) for name, value in values.items()}
    return rewrite(root, lambda item, _: item if item.free.isdisjoint(terms) else terms.get(item))


def bind(name: Term, body: Node) -> Term:
    """The function that takes `name` to `body`."""
    if not isinstance(name, Term) or name.op != "variable":
        raise InputError(f"{name} is not a variable")

    def replace(item: Node, depth: int) -> Node | None:
        return node("bound", depth) if item is name else None if name in item.free else item

    return node("lambda", sort_of(name), rewrite(body, replace), hint=name.args[0])


def instance(binder: Term, value: Any) -> Any:
    """The body of a function at a value."""
    sort, body = binder.args
    value = of_sort(value, sort)
    return rewrite(body, lambda item, depth: item if item.loose <= depth else value if item.op == "bound" else None)


def opened(binder: Term) -> tuple[Term, Any]:
    """A new variable, and the body of a function at it."""
    name = fresh(binder.hint, binder.args[0])
    return name, instance(binder, name)


def conjuncts(statement: Formula) -> Iterator[Formula]:
    if statement.op == "and":
        for part in statement.args:
            yield from conjuncts(part)
    else:
        yield statement


def subtrees(root: Node) -> Iterator[Node]:
    seen, stack = {root}, [root]
    while stack:
        yield (item := stack.pop())
        new = [arg for arg in item.args if isinstance(arg, Node) and arg not in seen]
        seen.update(new)
        stack += new
