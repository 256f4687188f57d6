"""From a counterexample to a certificate that the verifier is known to accept, or that says what it lacks."""

import time
from contextlib import suppress
from typing import Any

from lticheck.certificates.covers import add_distance_witnesses
from lticheck.certificates.recording import Record, blank
from lticheck.certificates.witnesses import Searcher
from lticheck.claims.example import Example
from lticheck.verifier import Refused
from lticheck.verifier.counterexamples import Graph
from lticheck.verifier.limits import budget, require
from lticheck.verifier.reachability import staircase

_PRECISIONS = ((40, 4000), (120, 20_000), (500, 20_000), (1500, 200_000), (5000, 200_000))
"""The digits of an interval's ends, and the bits up to which a rational stays exact."""
_LEAN = (60, 256)
"""For large matrices, on which long rationals are dearer than intervals."""
_SECONDS = 15.0
"""The search for witnesses ends after this much CPU time."""
_SECTIONS = ("conclusion", "premises", "decisions")
_SHARE_OF_WORK = 0.9
"""The rest is left for printing."""
_MOST_COSTLY = 2
"""After this many statements have each used up the budget, the rest are not tried."""

Certificate = dict[str, Any]


def certificate(example: Example) -> Certificate:
    """JSON data for `lticheck verify`. A statement that could not be witnessed is marked as unchecked."""
    try:
        return _best_attempt(Record(example))
    except Exception as error:  # The refutation stands without its certificate, and must not be lost with it.
        reason = f"no certificate could be made: {type(error).__name__}: {error}"
        return blank(example) | {"conclusion": [{"about": "", "unchecked": reason}]}


def _best_attempt(record: Record) -> Certificate:
    deadline, attempts = time.process_time() + _SECONDS, []
    for precision in _PRECISIONS:
        data, costly = _attempt(record, *precision, deadline)
        attempts.append(data)
        if costly and precision == _PRECISIONS[0]:
            attempts.append(_attempt(record, *_LEAN, deadline)[0])
        if costly or _missing(data) == _missing(record.data) or time.process_time() > deadline:
            break
    return min(attempts, key=_missing)


def _attempt(record: Record, digits: int, exact_bits: int, deadline: float) -> tuple[Certificate, int]:
    data: Certificate = record.data | {"digits": digits, "exact_bits": exact_bits, "witnesses": {}}
    with suppress(Refused):
        _add_witnesses(Searcher(record, data, deadline), data)
    data["witnesses"] = {key: witness for key, witness in data["witnesses"].items() if witness is not None}
    return _marked(data)


def _missing(data: Certificate) -> list[int]:
    return [sum("unchecked" in statement for statement in data[section]) for section in _SECTIONS]


def _add_witnesses(graph: Searcher, data: Certificate) -> None:
    statements = [(s, key != "conclusion") for key in _SECTIONS for s in data[key] if "unchecked" not in s]

    def count_shown() -> int:
        shown = 0
        for statement, wanted in statements:
            with suppress(ArithmeticError):
                shown += graph.truth(statement) == wanted
        return shown

    needed = graph.below(side for statement, _ in statements for side in graph.sides(statement))
    with suppress(Refused):
        add_distance_witnesses(graph, needed, count_shown)
    graph.restart_work(0)
    count_shown()


def _marked(data: Certificate) -> tuple[Certificate, int]:
    """Runs the verifier and marks what it cannot show. Also counts the statements that were beyond its budget.

    A statement that it shows to be the opposite of what is recorded stays unmarked, so that the certificate fails.
    """
    graph, costly, data = Graph(data), 0, dict(data)
    for section in _SECTIONS:
        data[section] = list(data[section])
        for k, statement in enumerate(data[section]):
            if "unchecked" in statement:
                continue
            work, values, reason = budget.work, len(graph.values), ""
            try:
                require(costly < _MOST_COSTLY, "it needs more work than the verifier's limit", Refused)
                budget.spend(100)
                graph.truth(statement)
                require(budget.work < _SHARE_OF_WORK * budget.most, "too much work", Refused)
            except ArithmeticError as cause:
                reason = str(cause)
            except Refused as cause:
                reason = str(cause)
                if budget.work >= _SHARE_OF_WORK * budget.most:
                    costly += 1
            if reason:
                budget.work = work
                staircase.cache_clear()
                while len(graph.values) > values:
                    graph.values.popitem()
                data[section][k] = statement | {"unchecked": reason}
    return data, costly
