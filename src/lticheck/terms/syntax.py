"""Terms, matrix terms and formulas, kept exactly as written.

A sympy expression turns x/x into 1 before anyone can ask whether x vanishes, so statements have their own trees.
"""

import numbers
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, NoReturn
from weakref import WeakValueDictionary

from lticheck.errors import InputError
from lticheck.exact import node as lazy
from lticheck.exact.comparison import Comparison, Junction, Relation, Truth
from lticheck.exact.matrix import Matrix, assembled, matrix
from lticheck.exact.rationals import fraction
from lticheck.exact.real import Real, lifted, real
from lticheck.terms.evaluation import evaluate, is_evaluable
from lticheck.terms.printing import text
from lticheck.terms.tree import RECORDS, RELATIONS, Node, record_of

OPERATORS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "negate": "negative"}
OPERATORS |= {"power": "**", "integer_power": "**"}
_MOST_ENTRIES = 2500
_VALUES = frozenset({int, Real, Matrix})
FROM_ZERO, FROM_ONE = 1, 2


class Expression(Node, lazy.RealValued):
    __slots__ = ()
    __array_ufunc__ = None
    __hash__ = object.__hash__
    operand_level = 1

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError("terms and formulas cannot be changed")

    def __repr__(self) -> str:
        return text(self)

    def __bool__(self) -> bool:
        if self.free or not is_evaluable(self):
            raise InputError(f"{self} is symbolic, so `if` and `while` cannot ask for it; write `a if p else b`")
        return bool(evaluate(self, {}))

    def __index__(self) -> NoReturn:
        raise InputError(f"{self} is symbolic: use total and every, or sum and all over a range, in place of a loop")


def _operator(op: str, reflected: bool = False) -> Callable[[Any, Any], Any]:
    def apply(self: Any, other: Any) -> Any:
        if lazy.level(other) > 1:
            return NotImplemented
        if isinstance(other, Matrix | MatrixTerm) and (op == "*" or (reflected and op in ("/", "**"))):
            return getattr(matrix_term(other), {"*": "__mul__", "/": "__truediv__", "**": "__pow__"}[op])(self)
        return node(op, scalar(other), scalar(self)) if reflected else node(op, scalar(self), scalar(other))

    return apply


class Term(Expression):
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

    def __pos__(self) -> "Term":
        return self

    def __abs__(self) -> "Term":
        return node("abs", scalar(self))

    def __call__(self, *arguments: Any) -> "Term":
        if sort_of(self) != "function":
            raise InputError(f"{self} is a number, not a function")
        return node("apply", self, *map(scalar, arguments))

    def __and__(self, other: Any) -> NoReturn:
        raise InputError("put each comparison in parentheses, as in (0 < x) & (x < 1)")

    __rand__ = __or__ = __ror__ = __and__


class Formula(Expression):
    """A statement about terms."""

    __slots__ = ()

    def __and__(self, other: Any) -> "Formula":
        return self if other is True else node("and", self, formula(other))

    def __or__(self, other: Any) -> "Formula":
        return self if other is False else node("or", self, formula(other))

    def __rand__(self, other: Any) -> "Formula":
        return self if other is True else formula(other) & self

    def __ror__(self, other: Any) -> "Formula":
        return self if other is False else formula(other) | self

    def __invert__(self) -> "Formula":
        op, args = self.op, self.args
        if op in RELATIONS:
            return node({"<=": "<", "<": "<=", "==": "!=", "!=": "=="}[op], args[1], args[0])
        if op in ("and", "or", "implies"):
            return ~args[0] | ~args[1] if op == "and" else (args[0] if op == "implies" else ~args[0]) & ~args[1]
        if op == "matrix_equal":
            return node("norm", args[0] - args[1]) != 0
        if not (definition := RECORDS[op].definition):
            raise InputError(f"there is no negation of {self}")
        return ~definition(*args)


def _matrix_operator(build: Callable[[Any, Any], Any], reflected: bool = False) -> Callable[[Any, Any], Any]:
    def apply(self: Any, other: Any) -> Any:
        if lazy.level(other) > 1:
            return NotImplemented
        # `sum` starts from the number 0.
        other = self * 0 if isinstance(other, int) and other == 0 else matrix_term(other)
        return build(other, self) if reflected else build(self, other)

    return apply


class MatrixTerm(Expression):
    """A matrix whose size and entries may depend on variables."""

    __slots__ = ("columns", "origin", "rows")
    __hash__ = object.__hash__
    rows: Term
    columns: Term
    origin: int
    """Whether its parts count their indices from 0, as a claim's matrices do, or from 1, or both."""

    __add__, __radd__ = (_matrix_operator(lambda X, Y: node("matrix_add", X, Y), turned) for turned in (False, True))
    __sub__, __rsub__ = (_matrix_operator(lambda X, Y: node("matrix_subtract", X, Y), t) for t in (False, True))
    __matmul__, __rmatmul__ = (_matrix_operator(lambda X, Y: node("matmul", X, Y), t) for t in (False, True))
    __eq__ = _matrix_operator(lambda X, Y: node("matrix_equal", X, Y))
    __ne__ = _matrix_operator(lambda X, Y: ~(X == Y))
    __le__, __ge__, __lt__, __gt__ = Term.__le__, Term.__ge__, Term.__lt__, Term.__gt__

    @property
    def shape(self) -> tuple[Any, Any]:
        """A size that is a number is an `int`."""
        rows, columns = (int(size.args[0]) if size.op == "number" else size for size in (self.rows, self.columns))
        return rows, columns

    @property
    def T(self) -> "MatrixTerm":
        return node("transpose", self)

    def __mul__(self, factor: Any) -> "MatrixTerm":
        if isinstance(factor, complex):
            return lifted(factor) * self  # type: ignore[no-any-return]
        return NotImplemented if lazy.level(factor) > 1 else node("scale", self, scalar(factor))

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> "MatrixTerm":
        return self * (1 / scalar(divisor))

    def __neg__(self) -> "MatrixTerm":
        return self * -1

    def __pow__(self, exponent: Any) -> "MatrixTerm":
        if isinstance(exponent, int) and exponent < 0:
            return node("inv", self) ** -exponent
        return node("matrix_power", self, of_sort(exponent, "integer"))

    def entry(self, i: Any, j: Any) -> Term:
        """The entry in row i and column j, always counted from 1."""
        return node("element", self, of_sort(i, "integer"), of_sort(j, "integer"))

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, tuple) or len(key) != 2:
            raise InputError("a symbolic matrix takes two indices, as in X[i, j]")
        if self.origin == FROM_ONE:
            return self.entry(*key)
        if self.origin != FROM_ZERO:
            raise InputError(f"parts of {self} count from 0 and parts from 1; .entry(i, j) counts from 1")
        (top, bottom), (left, right) = map(_span, key, (self.rows, self.columns))
        if any(isinstance(part, slice) for part in key):
            return node("slice", self, top, bottom, left, right)
        return node("entry", self, top, left)

    def __iter__(self) -> NoReturn:
        raise InputError(f"{self} is symbolic, so a loop cannot run over its rows")

    equals = __eq__


def _span(key: Any, size: Term) -> tuple[Term, Term]:
    """The first index and the one past the last."""

    def place(index: Any) -> Term:
        return simplified(size + index if isinstance(index, int) and index < 0 else of_sort(index, "integer"))

    if not isinstance(key, slice):
        return place(key), simplified(place(key) + 1)
    if key.step is not None:
        raise InputError("a slice of a symbolic matrix takes no step")
    return place(0 if key.start is None else key.start), size if key.stop is None else place(key.stop)


def simplified(index: Any) -> Term:
    """A sum of integers with like terms gathered, so that equal sizes are one term."""
    if isinstance(index, Term) and index.op in ("number", "variable"):
        return scalar(index)
    weights: Counter[Any] = Counter()
    waiting = [(scalar(index), 1)]
    for item, sign in waiting:
        if item.op in ("+", "-"):
            waiting += [(item.args[0], sign), (item.args[1], sign if item.op == "+" else -sign)]
        else:
            weights[None if item.op == "number" else item] += sign * (item.args[0] if item.op == "number" else 1)
    offset = weights.pop(None, 0)
    parts = [(w > 0, item if abs(w) == 1 else abs(w) * item) for item, w in weights.items() if w]
    parts += [(offset > 0, term(abs(offset)))] if offset else []
    result = None
    for positive, part in sorted(parts, key=lambda pair: not pair[0]):
        result = (part if positive else 0 - part) if result is None else result + part if positive else result - part
    return term(offset) if result is None or not any(weights.values()) else result


_NODES: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()


def node(op: str, *args: Any, hint: str = "") -> Any:
    key = (op, *[id(arg) if isinstance(arg, Node) else arg for arg in args])
    if (made := _NODES.get(key)) is not None:
        return made
    children = [arg for arg in args if isinstance(arg, Node)]
    record = args[0] if op == "call" else RECORDS.get(op)
    gives = record.gives if record else None
    operands = args[1:] if op == "call" else args
    shape = gives(*operands) if callable(gives) else None
    if op == "named" and isinstance(args[2], MatrixTerm):
        shape = args[2].shape
    elif op == "variable" and args[1] == "matrix":
        shape = args[2:]
    made = object.__new__(MatrixTerm if shape else Formula if gives == "formula" else Term)
    loose = args[0] + 1 if op == "bound" else max((child.loose for child in children), default=0)
    fields = {"op": op, "args": args, "hint": hint, "loose": max(loose - 1, 0) if op == "lambda" else loose}
    fields["free"] = frozenset([made] if op == "variable" else []).union(*(child.free for child in children))
    fields["depth"] = 1 + max((child.depth for child in children), default=0)
    if shape:
        origin = reduce(int.__or__, (child.origin for child in children if isinstance(child, MatrixTerm)), 0)
        fields |= {"rows": simplified(shape[0]), "columns": simplified(shape[1])}
        fields["origin"] = FROM_ONE if op == "from_one" else origin or FROM_ZERO
    for name, value in fields.items():
        object.__setattr__(made, name, value)
    if op in ("matmul", "matrix_add", "matrix_subtract"):
        RECORDS[op].domain(*args)  # type: ignore[misc]  # Refuses sizes that plainly do not fit.
    _NODES[key] = made
    return made


def lift(value: Any, known: dict[int, Any] | None = None) -> Any:
    """The term or formula that a lazy value was built from. `known` maps the ids of lazy nodes to their terms."""
    known = {} if known is None else known
    if isinstance(value, Relation):
        return node(value.symbol, lift(value.left, known), lift(value.right, known))
    if isinstance(value, Junction):
        return reduce(lambda p, q: node(value.kind, p, q), (lift(part, known) for part in value.parts))
    if not isinstance(value, lazy.LazyValue):
        return formula(value.value) if isinstance(value, Truth) else lift(real(value), known)
    for part in () if id(value) in known else value.descendants():
        if id(part) not in known:
            known[id(part)] = _lifted(part, known)
            known[-id(part)] = part  # Kept alive, or its id could pass to another.
    return known[id(value)]


def _lifted(value: lazy.LazyValue, known: dict[int, Any]) -> Any:
    name, args = OPERATORS.get(value.op.name, value.op.name), value.args
    if name in ("constant", "rows", "columns"):
        return node("number", fraction(value.rational()))
    if name in ("matrix", "floats"):
        if value.shape[0] * value.shape[1] > _MOST_ENTRIES:
            raise InputError(f"a formula holds matrices of at most {_MOST_ENTRIES:,} numbers")
        return lift(assembled(value.shape, args[0] if args else value.rational().entries()), known)
    if name not in RECORDS:
        raise InputError(f"the operation {name} cannot stand in a formula")
    kept = 2 if name in ("assemble", "float") else 0  # Parameters, not operands.
    return node(name, *args[:kept], *(x if isinstance(x, tuple) else lift(x, known) for x in args[kept:]))


@lru_cache(maxsize=256)
def _whole_number(value: int) -> Term:
    return node("number", Fraction(value))  # type: ignore[no-any-return]


def term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    if type(value) is int:
        return _whole_number(value)
    if isinstance(value, MatrixTerm) and value.shape == (1, 1):
        return value.entry(1, 1)
    if isinstance(value, numbers.Rational) and not type(value).__module__.startswith("sympy."):
        return node("number", Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, lazy.LazyValue | float | str):
        return lift(real(value))
    raise InputError(f"expected a number or a term built from lticheck's functions; got {type(value).__name__}")


def scalar(value: Any) -> Term:
    value = term(value)
    if value.op == "lambda" or (value.op == "variable" and value.args[1] == "function"):
        raise InputError(f"{value} is not a number")
    return value


def matrix_term(value: Any) -> MatrixTerm:
    if isinstance(value, MatrixTerm):
        return value
    if not is_symbolic(value):
        return lift(matrix(value))
    if hasattr(value, "as_matrix"):
        return value.as_matrix()  # type: ignore[no-any-return]
    rows = [
        row if isinstance(row, list | tuple) else [row]
        for row in (value if isinstance(value, list | tuple) else [value])
    ]
    if len(widths := {len(row) for row in rows}) > 1:
        raise InputError(f"the rows of a matrix must be equally long, not {sorted(widths)}")
    return node("assemble", len(rows), len(rows[0]), *(scalar(entry) for row in rows for entry in row))


def formula(value: Any) -> Formula:
    if isinstance(value, bool):
        return term(0) == 0 if value else term(0) < 0
    if not isinstance(value, Formula | Comparison):
        raise InputError(f"expected a comparison of terms, such as x <= 1; got {type(value).__name__}")
    return value if isinstance(value, Formula) else lift(value)


def is_symbolic(value: Any) -> bool:
    kind = type(value)
    if kind is list or kind is tuple:
        return not _VALUES.issuperset(map(type, value)) and any(map(is_symbolic, value))
    return getattr(kind, "operand_level", 0) == 1


def variable(name: str, sort: str, *shape: Any) -> Any:
    return node("variable", name, sort, *map(scalar, shape))


def fresh(name: str, sort: str) -> Term:
    """A variable that occurs nowhere else."""
    return node("variable", name, sort, object())


def sizes_of(variables: Iterable[Any]) -> set[Any]:
    """The variables in the sizes of the matrices among these."""
    return {name for X in variables if isinstance(X, MatrixTerm) for name in X.rows.free | X.columns.free}


def sort_of(value: Any) -> str:
    """One of "integer", "real", "matrix" and "function". An integer is a term that is visibly one."""
    op, args = value.op, value.args
    if op == "variable" or isinstance(value, MatrixTerm):
        return args[1] if op == "variable" else "matrix"
    if op == "named":
        return sort_of(args[2])
    record, operands = record_of(value)
    whole = (
        (op == "number" and args[0].denominator == 1)
        or (op == "**" and args[1].op == "number" and args[1].args[0] >= 0 and sort_of(args[0] + args[1]) == "integer")
        or (record and record.gives == "integer")
        or (
            record
            and record.gives == "closed"
            and all(sort_of(x) == "integer" for x in operands if isinstance(x, Term))
        )
    )
    return "integer" if whole else "real"


def of_sort(value: Any, sort: str) -> Any:
    value = matrix_term(value) if sort == "matrix" else term(value) if sort == "function" else scalar(value)
    if sort != "real" and sort_of(value) != sort:
        raise InputError(f"expected {'an integer' if sort == 'integer' else 'a function'}; got {value}")
    return value
