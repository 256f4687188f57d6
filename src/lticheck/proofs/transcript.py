"""A proof as it is shown: each step with its scope and what it cites, and each symbol defined before its first use."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from lticheck.claims.results import STATEMENTS, StepRecord, Symbol
from lticheck.proofs.kernel import Use
from lticheck.reading.typesetting import notation, printers
from lticheck.terms.language import all_of
from lticheck.terms.syntax import Formula, sort_of
from lticheck.terms.tree import RELATIONS, conjuncts


class Transcript:
    def __init__(self, names: dict[Any, str] | None = None) -> None:
        self.records: list[StepRecord] = []
        self._printers = printers(names or {})  # Shared by all records, so that one label means one thing.
        self._depth = 0
        self._named: set[tuple[Any, str]] = set()
        self._stated: frozenset[Any] = frozenset()

    @contextmanager
    def indented(self) -> Iterator[None]:
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def define(self, named: Any) -> None:
        """State what a name stands for, unless that has been said."""
        for printer in self._printers:
            printer.show(named)
        self._define_new()

    def add(
        self, kind: str, statement: Formula, *, sources: Iterable[Any] = (), note: str = "", checked: bool = True
    ) -> int:
        """Returns the step's number. What only states something has none."""
        parts = [part for part in dict.fromkeys(conjuncts(statement)) if not _is_trivial(part)]
        statement = all_of(*parts) if parts else statement
        if kind in ("given", "goal"):
            self._stated |= statement.free
        text, latex, maths = (printer.show(statement) if parts or kind != "lemma" else "" for printer in self._printers)
        sources = list(sources)
        uses = [source for source in sources if isinstance(source, Use)]
        points = sorted({(use.id, self._point(use)) for use in uses if use.at})
        self._define_new()
        number = 0 if kind in STATEMENTS else 1 + sum(record.is_inference for record in self.records)
        self.records.append(
            StepRecord(
                kind,
                text,
                latex,
                checked,
                maths=maths,
                number=number,
                depth=self._depth,
                uses=tuple(sorted(source for source in sources if isinstance(source, int))),
                cites=tuple(sorted({*(x for x in sources if isinstance(x, str)), *(use.id for use in uses)})),
                points=tuple(points),
                note=note,
                symbols=self._new_symbols(statement),
            )
        )
        return number

    def shown(self, item: Any) -> str:
        """In plain mathematics. All printers see it, so that they keep the same labels."""
        return [printer.show(item) for printer in self._printers][-1]

    def _point(self, use: Use) -> str:
        """A function's value shows in the step's own statement."""
        values = ((name, x) for name, x in use.at if sort_of(name) != "function")
        return ", ".join(f"{name.args[0]} = {self.shown(x)}" for name, x in values)

    def _define_new(self) -> None:
        said = {record.text for record in self.records if record.kind == "definition"}
        text, latex, maths = (printer.defined() for printer in self._printers)
        for item in text:
            # Bound variables may be lettered differently the second time.
            if (
                text[item] not in said
                and item in latex
                and (item, name := text[item].partition(" = ")[0]) not in self._named
            ):
                self._named.add((item, name))
                symbols = self._new_symbols(item)
                self.records.append(
                    StepRecord(
                        "definition", text[item], latex[item], True, maths[item], depth=self._depth, symbols=symbols
                    )
                )

    def _new_symbols(self, item: Any) -> tuple[Symbol, ...]:
        _, latex, maths = self._printers
        found = notation([item])
        for name in sorted(item.free - self._stated, key=str):
            size = f"{maths.show(name.rows)} × {maths.show(name.columns)} " if sort_of(name) == "matrix" else ""
            found.append(Symbol(maths.show(name), latex.show(name), f"any {size}{sort_of(name)}"))
        known = {symbol for record in self.records for symbol in record.symbols}
        return tuple(symbol for symbol in found if symbol not in known)


def _is_trivial(part: Formula) -> bool:
    """Such as 1 >= 1, which putting in values leaves behind."""
    return part.op in RELATIONS and all(side.op == "number" for side in part.args) and bool(part)
