"""What is known in one step: theorems, sorted into equations and into quantities that are not negative."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from itertools import combinations
from typing import Any

from flint import fmpq

from lticheck.errors import InputError, Unproved
from lticheck.proofs import kernel
from lticheck.proofs.automatic.budget import spend
from lticheck.proofs.automatic.gaps import GAP_SIGNS, gap, gaps
from lticheck.proofs.automatic.probes import Probes
from lticheck.proofs.automatic.rewriting import Lazy, Rewriting, atoms_in, ready
from lticheck.proofs.automatic.spellings import entry_as_in_lemmas
from lticheck.proofs.automatic.words import ONE, UNIT, WordSum, is_function, is_opaque, multiply
from lticheck.proofs.definitions import define, has_definition
from lticheck.proofs.kernel import Theorem
from lticheck.terms.syntax import Formula, MatrixTerm, Term, node, scalar
from lticheck.terms.tree import RELATIONS, Node, conjuncts, subtrees

MOST_ATOMS, MOST_UNROLLED = 150, 6
_INDEX_AT = {"**": 1, "matrix_power": 1, "sum": 2, "matrix_sum": 2, "gramian": 2}
"""The functions that are defined by recursion, and which operand it runs over."""
_ENTRYWISE = ("variable", "assemble", "element", "det")


class Effort(IntEnum):
    """What to try. Each includes those before it."""

    SUMS = auto()
    PRODUCTS = auto()
    FEW_SQUARES = auto()
    SQUARES = auto()
    ALL = auto()


@dataclass(frozen=True, eq=False)
class Nonnegative:
    """A number, or a semidefinite matrix with `size` rows. `term` shows its sign, and reduces to `poly`."""

    poly: WordSum
    term: Lazy
    strict: bool = False
    size: Term | None = None

    def __mul__(self, other: "Nonnegative") -> "Nonnegative":
        if self is UNITY or other is UNITY:
            return other if self is UNITY else self
        product, strict = multiply(self.poly, other.poly), self.strict and other.strict
        return Nonnegative(product, lambda: self.term() * other.term(), strict, self.size)


UNITY = Nonnegative(ONE, lambda: scalar(1), True)


def signed(algebra: Rewriting, comparison: Formula) -> Iterator[Nonnegative]:
    """What a comparison that is no equation says."""
    for item, signs in gaps(comparison):
        item = item * item if comparison.op == "!=" else item
        size = item.rows if isinstance(item, MatrixTerm) else None
        yield Nonnegative(algebra.expand(item), ready(item), 0 not in signs, size)


def compares_determinants(formula: Formula) -> bool:
    """Whether it says more of a determinant than that it is not 0."""
    parts = [x for x in subtrees(formula) if x.op != "!="]
    return any(getattr(operand, "op", "") in ("det", "logdet") for x in parts for operand in x.args)


def split(theorem: Theorem) -> Iterator[Theorem]:
    """Each conclusion, with its premises as assumptions."""
    whole = kernel.undischarge(theorem)
    for part in conjuncts(whole.statement):
        piece = whole if part is whole.statement else kernel.cut(kernel.assume(part), [whole])
        yield from split(piece) if part.op == "implies" else [piece]


class Knowledge(ABC):
    def __init__(
        self,
        scope: Sequence[Formula],
        reasons: Sequence[Theorem],
        *,
        entrywise: bool = False,
    ) -> None:
        self.algebra, self.entrywise = Rewriting(), entrywise
        self.scope = [part for assumption in scope for part in conjuncts(assumption)]
        self.has_reasons = bool(reasons)
        self.numbers: list[Nonnegative] = []
        self.matrices: list[Nonnegative] = []
        self.met: dict[int, Any] = {}
        """The atoms of the problem, by number, and their terms."""
        self.sight: dict[str, dict[Any, Any]] = {}
        """The functions' values in the problem as they are written, by function and polynomial."""
        self._matrices_in_sight: dict[Any, Any] = {}
        self.taken: set[Any] = set()
        """What need not be done again, such as taking in a lemma at some values."""
        self.layouts: dict[Any, list[Any]] = {}
        """For each goal, the sums of squares that have failed."""
        self.compares_determinants = any(map(compares_determinants, (*self.scope, *(x.statement for x in reasons))))
        self.probes = Probes(self.scope)
        self.shown: dict[Formula, Theorem] = {}
        self._defining: set[Theorem] = set()
        self._gaps: dict[Node, list[Theorem]] = {}
        self._learnt: dict[Formula, None] = {}
        self._conditional: list[Theorem] = []
        self._recursions: list[tuple[Theorem, Any]] = []
        self._reduced: dict[Any, Any] = {}
        self._equal: set[tuple[int, int]] = set()
        for theorem in (*map(kernel.assume, self.scope), *reasons):
            self.learn(theorem)
        for part in (x for assumption in self.scope for x in subtrees(assumption)):
            self.notice_matrix(part)
        self._cited = set(self._conditional) - self._defining
        """The reasons that have premises. They were named for a purpose, so their premises get more effort."""
        for piece in [x for x in self._conditional if x in self._cited and x.statement.op in GAP_SIGNS]:
            self.meet(gap(piece.statement))

    @abstractmethod
    def show(self, goal: Any, effort: Effort) -> Theorem | None: ...

    @abstractmethod
    def prove(self, goal: Formula, effort: Effort = Effort.ALL) -> Theorem | None: ...

    @abstractmethod
    def is_being_shown(self, goal: Formula) -> bool: ...

    def learn(self, theorem: Theorem) -> None:
        """Add its comparisons to the problem. Those with premises wait until `settle` can show these."""
        for piece in split(theorem):
            spend(150)
            statement = piece.statement
            if any(premise not in self.scope for premise in piece.assumptions):
                self._conditional.append(piece)
            elif statement not in self._learnt:
                self._learnt[statement] = None
                self.remember(piece)
                if statement.op in GAP_SIGNS and self.meet(gap(statement)):
                    if statement.op in ("==", "matrix_equal"):
                        self.algebra.equate(statement.args[0], statement.args[1], ready(gap(statement)))
                    else:
                        pool = self.matrices if statement.op == "psd_leq" else self.numbers
                        pool += signed(self.algebra, statement)

    def learnt(self) -> Collection[Formula]:
        return self._learnt.keys()

    def remember(self, theorem: Theorem) -> Theorem:
        if self.shown.setdefault(theorem.statement, theorem) is theorem:
            for item, _ in gaps(theorem.statement):
                self._gaps.setdefault(item, []).append(theorem)
        return theorem

    def meet(self, item: Any) -> bool:
        """Take in the definitions of a term's atoms. False if the algebra cannot read it."""
        try:
            self.algebra.expand(item)
        except (Unproved, InputError):
            return False
        for part in sorted((x for x in subtrees(item) if not x.loose and x.op != "lambda"), key=lambda x: x.depth):
            spend(12)
            self._notice(entry_as_in_lemmas(part))
            for atom in sorted(self._atoms_of(part) - self.met.keys()):
                self.met[atom] = meaning = self.algebra.atoms[atom]
                for letter in meaning if isinstance(meaning, tuple) else ():
                    self.meet(node("trace", node("eye", self.algebra.shape((letter,))[0])))
                if isinstance(meaning, tuple) or len(self.met) > MOST_ATOMS or not has_definition(meaning):
                    continue
                if self.entrywise or meaning.op not in _ENTRYWISE:
                    self._open(meaning)
        return True

    def _notice(self, part: Any) -> None:
        if is_function(part) and self._atoms_of(part):
            self.sight.setdefault(part.op, {}).setdefault(self.algebra.size(part), part)
            for X in part.args if part.op != "trace" else ():
                self.notice_matrix(X)

    def notice_matrix(self, X: Any) -> None:
        if isinstance(X, MatrixTerm) and not X.loose and self._atoms_of(X):
            self._matrices_in_sight.setdefault(self.algebra.size(X), X)

    def in_sight(self, op: str) -> list[Any]:
        return list(self.sight.get(op, {}).values())

    def matrices_in_sight(self) -> list[Any]:
        """The operands of functions, and the parts of the goal and of the assumptions."""
        return list(self._matrices_in_sight.values())

    def state_of(self, ops: Sequence[str], relations: Collection[str]) -> Any:
        """It changes when more values of these functions are in sight, or more facts with these relations known."""
        facts = sum(x.op in relations for x in self._learnt) if relations else 0
        return *(tuple(self.sight.get(op, {}).values()) for op in ops), facts

    def key_of(self, *formulas: Formula) -> Any:
        """Comparisons that multiply out alike share it."""
        return tuple((x.op, self.algebra.size(gap(x))) if x.op in GAP_SIGNS else x for x in formulas)

    def _open(self, item: Any) -> None:
        spend(600)
        for piece in split(define(item)):
            self._defining.add(piece)
            alike = (x for x in subtrees(piece.statement) if x.op == item.op in _INDEX_AT and x.args[0] is item.args[0])
            if (earlier := next((x for x in alike if x is not item), None)) is None:
                self.learn(piece)
            else:
                self._recursions.append((piece, earlier))

    def _unroll(self) -> None:
        """A recursion is opened where the problem holds the value before, or an index such as k + 1."""
        waiting, self._recursions = self._recursions, []
        for piece, earlier in waiting:
            offset = self.algebra.reduce(self.algebra.expand(earlier.args[_INDEX_AT[earlier.op]])).get(UNIT, 0)
            least = -1 if earlier.op in ("sum", "matrix_sum") and not earlier.args[2].free else 0  # An empty sum.
            if least <= offset < MOST_UNROLLED or self._atoms_of(earlier) <= self.met.keys():
                self.learn(piece)
            else:
                self._recursions.append((piece, earlier))

    def atoms(self, *ops: str) -> list[Any]:
        return [x for x in self.met.values() if getattr(x, "op", "") in ops]

    def reduced(self, x: Nonnegative) -> tuple[Any, Nonnegative, set[int]]:
        """A key that equal ones share, the reduced form, and the atoms related to it."""
        if (x, self.algebra.version) not in self._reduced:
            made = replace(x, poly=self.algebra.reduce(x.poly))
            key = frozenset(made.poly.items()), x.strict, id(x.size)
            self._reduced[x, self.algebra.version] = key, made, self.related(made.poly)
        return self._reduced[x, self.algebra.version]

    def related(self, poly: WordSum) -> set[int]:
        """Its atoms, and those that an inverse or a root among them is made of."""
        atoms, waiting = set[int](), [poly]
        while waiting:
            new = atoms_in(waiting.pop()) - atoms  # A root's operand may reduce to the square of that root.
            atoms |= new
            for item in [self.algebra.atoms[atom] for atom in sorted(new)]:
                if isinstance(item, tuple):
                    waiting.append({((), item): fmpq(1)})
                elif item.op in ("inv", "pinv", "/", "sqrt"):
                    waiting.append(self.algebra.reduce(self.algebra.expand(item.args[-1])))
        return atoms

    def has_met(self, item: Any) -> bool:
        return atoms_in(self.algebra.expand(item)) <= self.met.keys()

    def _atoms_of(self, part: Any) -> set[int]:
        try:
            return set() if isinstance(part, Formula) else atoms_in(self.algebra.expand(part))
        except (Unproved, InputError):
            return set()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """What is learnt inside stays shown, but does not enlarge the problem."""
        names = "numbers matrices met taken _matrices_in_sight _equal _learnt _conditional _recursions"
        before = {name: copy(getattr(self, name)) for name in names.split()}
        before["sight"] = {op: dict(terms) for op, terms in self.sight.items()}
        try:
            yield
        finally:
            vars(self).update(before)

    def settle(self) -> None:
        """Use whatever waits for premises that can now be shown, and equate a function's values at equal operands."""
        for _ in range(MOST_UNROLLED + 2):
            self._unroll()
            before = len(self._learnt)
            for piece in list(self._conditional):
                met = self.discharged(piece, Effort.PRODUCTS if piece in self._cited else Effort.SUMS)
                if met and piece in self._conditional:
                    self._conditional.remove(piece)
                    self.learn(met)
            self._equate_values()
            if len(self._learnt) == before:
                return

    def _equate_values(self) -> None:
        values = [(atom, x) for atom, x in self.met.items() if not isinstance(x, tuple) and is_opaque(x)]
        spend(len(values) ** 2 / 2)
        for (a, x), (b, y) in combinations(values, 2):
            alike = (a, b) not in self._equal and (x.op, len(x.args)) == (y.op, len(y.args))
            if alike and all(map(self._same, x.args, y.args)) and (equal := self.congruence(y, x)):
                self._equal.add((a, b))
                self.learn(equal)

    def _same(self, x: Any, y: Any) -> bool:
        if x is y or type(x) is not type(y) or not isinstance(x, Term | MatrixTerm) or "lambda" in (x.op, y.op):
            return x is y
        fits = not isinstance(x, MatrixTerm) or (self._same(x.rows, y.rows) and self._same(x.columns, y.columns))
        return fits and self.algebra.reduce(self.algebra.expand(x)) == self.algebra.reduce(self.algebra.expand(y))

    def congruence(self, x: Any, y: Any) -> Theorem | None:
        return self.discharged(kernel.congruent(x, y), Effort.SUMS)

    def discharged(self, theorem: Theorem, effort: Effort) -> Theorem | None:
        """The theorem without its premises, if they can be shown."""
        premises = []
        spend(10 + 2 * len(theorem.assumptions))
        for premise in theorem.assumptions:
            if premise not in self.scope:
                if not (shown := self.show(premise, effort)):
                    return None
                premises.append(shown)
        return kernel.cut(theorem, premises) if premises else theorem

    def about_numbers(self, terms: Sequence[Any]) -> list[Theorem]:
        """For the algebra of numbers: the comparisons learnt, and which of the terms' functions are the same."""
        first: dict[Any, Any] = {}
        found = [self.shown[x] for x in self._learnt if x.op in RELATIONS and x not in self.scope]
        for item in dict.fromkeys(x for term in terms for x in subtrees(term) if not x.loose):
            if isinstance(item, Term) and any(isinstance(x, MatrixTerm) for x in item.args) and self._atoms_of(item):
                other = first.setdefault(self.algebra.size(item), item)
                found += (
                    [] if other is item else [self.certified(item == other, gap(other != item) * gap(other != item))]
                )
        return found

    def gap_in(self, theorem: Theorem, place: int = 0) -> Any:
        """Of one of the theorem's comparisons, for use in a witness. It does not become part of the problem."""
        if not (met := self.discharged(list(split(theorem))[place], Effort.FEW_SQUARES)):
            raise Unproved(f"could not show the premises of {theorem.statement}")
        return gap(self.remember(met).statement)

    def certified(self, goal: Formula, witness: Any) -> Theorem:
        """The witness may still differ from what the checker wants by multiples of the equations."""
        algebra, shape = self.algebra, (witness.rows, witness.columns) if isinstance(witness, MatrixTerm) else None
        rest = gap(goal) - witness if shape else -witness
        rest = algebra.expand((rest + rest.T) / 2 if goal.op == "psd_leq" else rest)
        algebra.prepare(rest)
        witness += algebra.explain(rest, shape)
        reasons = list(dict.fromkeys(x for part in subtrees(witness) for x in self._gaps.get(part, ())))
        spend(300 + 15 * sum(1 for _ in subtrees(witness)))
        return self.remember(kernel.certify(goal, witness, reasons))
