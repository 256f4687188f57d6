"""What an author has to change: an entry for each refuted claim, in the paper's order."""

from dataclasses import dataclass
from decimal import Context, Decimal

from lticheck.claims.results import Evidence, Line, Result, Witness
from lticheck.claims.wording import OTHERS_FAIL, listed, sentence
from lticheck.report.overview import Status
from lticheck.report.run import Run

_LONGEST_EXAMPLE, _LONGEST_COMPARISON = 160, 50
"""In characters. What is longer stands with the finding alone."""
_LEAST_DIGITS = 4
_SIGNS = {"<=": "≤", "<": "<", "!=": "≠"}


@dataclass(frozen=True)
class Entry:
    number: int
    id: str
    place: str
    example: Line | None
    """The counterexample, if it is small."""
    failure: str
    """What goes wrong, in a sentence."""
    repair: str
    """The id of the claim to write instead, if one holds."""
    standing: str
    """That claim's status, and what it is enough for."""


def stated(run: Run, id: str) -> str:
    """The claim in its own words or, if it has none, as the formula that was checked."""
    item = run.graph.items[id]
    if item.statement or item.details.latex:
        return item.statement
    return " ".join(sentence(f"{line.label}: {line.maths}") for line in run.graph.results[id].formula)


def false_results(run: Run, entries: list[Entry]) -> dict[str, list[int]]:
    """The names of the numbered results that are false, each with the numbers of the entries that say so."""
    rows = (row for row in run.rows if row.status is Status.FALSE and not row.is_aside and row.name not in run.items)
    return {row.name: [entry.number for entry in entries if entry.id in row.stated_by] for row in rows}


def entries(run: Run) -> list[Entry]:
    refuted = sorted(filter(run.graph.is_refuted, run.results), key=lambda id: position(run, id))
    return [_entry(run, number, id) for number, id in enumerate(refuted, 1)]


def position(run: Run, id: str) -> tuple[int, int]:
    """First as the outline's `order` lists them, then by the result that they belong to."""
    outline, heading = run.overview.outline, run.overview.heading(id)
    if heading is None:
        return 2, 0
    if id in outline.order:
        return 0, outline.order.index(id)
    return 1, outline.headings.index(heading)


def _entry(run: Run, number: int, id: str) -> Entry:
    details, result = run.items[id].details, run.results[id]
    # One member refutes no asymptotic statement, so the note that describes the family says more.
    witness = None if result.evidence is Evidence.SYMBOLIC and details.note else result.counterexample
    values = witness and witness.values
    example = values if values and 0 < len(values.maths) <= _LONGEST_EXAMPLE else None
    failure = _failure(result, witness, example)
    if result.given:
        failure += f" This rests on {listed(result.given)}."
    heading = run.overview.heading(id)
    if heading and id in heading.stated_by and heading.as_read:
        failure += f" The statement is read {heading.as_read}."
    repair = run.overview.best_repair(id)
    return Entry(number, id, details.where or id, example, failure, repair, _standing(run, repair) if repair else "")


def _standing(run: Run, repair: str) -> str:
    status, given = run.overview.status(repair), run.graph.results[repair].given
    words = str(status)
    if status is Status.GIVEN:
        words += f" {listed(given)}"
    elif given:
        words += f", given {listed(given)}"
    strength = run.strength(repair)
    return f"{words}; {strength}" if strength else words


def _failure(result: Result, witness: Witness | None, example: Line | None) -> str:
    if result.evidence is Evidence.STATISTICAL:
        return f"A simulation contradicts it, which is not a proof. {sentence(result.message)}"
    if witness is None:
        return "A proved family of counterexamples breaks it."
    if result.evidence is Evidence.SYMBOLIC:
        opening = "A proved family breaks it. " + ("Here" if example else "For one member,")
    else:
        opening = "Here" if example else "For a counterexample that is too long to print,"
    return f"{opening} {_comparison(witness)}."


def _comparison(witness: Witness) -> str:
    if witness.comparison and len(witness.comparison.maths) <= _LONGEST_COMPARISON:
        return witness.comparison.maths
    if not (witness.left and witness.right):
        return "the claim is false"
    others = OTHERS_FAIL if witness.comparison and witness.comparison.maths.endswith(OTHERS_FAIL) else ""
    return _in_numbers(witness.left[0], witness.relation, witness.right[0]) + others


def _in_numbers(left_digits: str, relation: str, right_digits: str) -> str:
    left, right = Decimal(left_digits), Decimal(right_digits)
    if relation == "==":
        return f"the sides differ by {_short(abs(left - right), _LEAST_DIGITS)}"
    most = max(len(left_digits), len(right_digits))
    digits = next((k for k in range(_LEAST_DIGITS, most) if _short(left, k) != _short(right, k)), max(most, 1))
    return f"it would need {_short(left, digits)} {_SIGNS[relation]} {_short(right, digits)}"


def _short(number: Decimal, digits: int) -> str:
    short = Context(digits).normalize(number)
    return f"{short:f}" if -5 < short.adjusted() < 7 else f"{short:e}"
