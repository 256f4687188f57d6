"""A result in words, the same in every report."""

from collections.abc import Iterable
from decimal import ROUND_FLOOR, Context, Decimal
from html import escape
from typing import Any, TypeAlias

# `results` imports this module to print itself.
Result: TypeAlias = Any
Step: TypeAlias = Any
Witness: TypeAlias = Any

_OPENINGS = {
    "given": "Given",
    "goal": "To show",
    "definition": "Let",
    "suppose": "Suppose",
    "lemma": "In general, suppose only",
    "hypothesis": "Suppose, for the induction,",
}
_RULES = {
    "application": "directly",
    "base case": "the base case, by algebra",
    "induction step": "the induction step, by algebra",
    "limit": "by comparing rates of growth",
    "subdivision": "by ball arithmetic on the box",
}
_FAMILY = (
    "So every member of the family meets the premises, and the claim would keep a diverging sequence at most 1. "
    "No constants make it true."
)
OTHERS_FAIL = ", and the alternatives fail too"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(clause: str) -> str:
    return f"{capitalised(clause).rstrip('.')}."


def rounded_down(bound: float, digits: int = 4) -> str:
    """A lower bound that is still one as printed."""
    return f"{float(Context(prec=digits, rounding=ROUND_FLOOR).plus(Decimal(bound))):.{digits}g}"


def of_one_inequality(result: Result) -> Any:
    """The result's tightness, unless a side condition may have set it."""
    return None if result.tightness is None or result.tightness.of_several else result.tightness


def tightest(result: Result) -> str:
    found = of_one_inequality(result)
    if found and found.ratio is not None:
        return rounded_down(found.ratio)
    return f"gap {rounded_down(found.gap, 2)}" if found and found.gap is not None else ""


def summary(result: Result) -> str:
    return _joined(_evidence(result), _tightness(result), _where_it_holds(result), ran_as_python(result))


def _joined(*sentences: str) -> str:
    return " ".join(text for text in sentences if text)


def _where_it_holds(result: Result) -> str:
    return sentence(result.message) if result.derived and result.message and result.verdict.holds else ""


def ran_as_python(result: Result) -> str:
    return sentence(f"ran as Python: {result.unread}") if result.unread else ""


def _evidence(result: Result) -> str:
    """What the verdict stands on."""
    if result.verdict == "error":  # The message may open with a name from the user's code, whose case matters.
        return f"{result.message.rstrip('.')}."
    if result.verdict in ("undecided", "suspect"):
        return sentence(result.message)
    if result.evidence == "statistical":
        return _simulation(result)
    if result.verdict in ("proved", "conditional"):
        return _proof(result)
    if result.verdict == "refuted" and result.evidence == "symbolic":
        return _family(result)
    if result.verdict == "refuted":
        return "A counterexample with exact inputs, certified in exact or ball arithmetic."
    return _search(result)


def _simulation(result: Result) -> str:
    measured = f"Simulation, {counted(result.examples, 'trial')}: {result.message.rstrip('.')}."
    alarm = f"A true claim is refuted with probability at most {result.false_alarm:g}." if result.false_alarm else ""
    return _joined(measured, alarm, "This is not a proof.")


def _proof(result: Result) -> str:
    how = "Proved" if result.verdict == "proved" else "Follows from premises that are not proved here,"
    facts = f", taking {counted(len(result.facts), 'named fact')} on trust" if result.given else ""
    tested = f"It also held on {counted(result.examples, 'example')}." if result.examples else ""
    return _joined(f"{how} for all parameters by {_derivation(result)}{facts}.", _given(result), tested)


def facts_title(result: Result) -> str:
    return "Cited axioms, and premises taken on trust" if result.given else "Cited axioms"


def _family(result: Result) -> str:
    confirmed = " and confirmed on a certified instance" if result.examples else ""
    proved = f"A family of counterexamples, proved by {_derivation(result)}{confirmed}."
    return _joined(proved, _given(result), sentence(result.message) if result.message else "")


def _derivation(result: Result) -> str:
    inferences = [step for step in result.steps if step.is_inference]
    return f"a machine-checked derivation of {counted(len(inferences), 'step')}"


def _given(result: Result) -> str:
    return f"Given: {', '.join(result.given)}." if result.given else ""


def _search(result: Result) -> str:
    how = "each decided rigorously"
    if result.numerical:
        how = f"{result.numerical:,} of them judged in floats, as {result.message.rstrip('.')}"
    asides = []
    if result.ties:
        asides.append(f"{result.ties:,} of them tied")
    if result.undecided:
        asides.append(f"{result.undecided:,} more could not be decided")
    if result.library_errors:
        asides.append(f"a library raised on {result.library_errors:,} more")
    if asides:
        how += f" ({'; '.join(asides)})"
    searched = f"No counterexample among {counted(result.examples, 'example')}, {how}."
    screened = f"{result.screened:,} more were screened in floats." if result.screened else ""
    return _joined(searched, screened, "This is not a proof.")


def sharpness(constant: Any) -> str:
    """How far the example shows that a constant cannot be improved."""
    example = constant.example and constant.example.values
    return f"{constant.name} = {constant.fails_with.maths} fails at {example.maths}" if example else ""


def _tightness(result: Result) -> str:
    if (constant := result.constant) and constant.example:
        return f"That is with {constant.name} = {constant.best.maths}; {sharpness(constant)}."
    found = of_one_inequality(result)
    if found and found.ratio is not None:
        return f"The largest ratio of its sides found is at least {rounded_down(found.ratio, 6)}."
    if found and found.gap is not None:
        return f"The largest left − right found is at least {rounded_down(found.gap, 6)}."
    return ""


def example_title(result: Result) -> str:
    if result.verdict != "refuted":
        return "The example at fault"
    return "One instance of the family" if result.evidence == "symbolic" else "Counterexample"


def glossary(result: Result) -> list[Any]:
    """Each symbol of the formula and of the derivation, once."""
    return list(dict.fromkeys(symbol for line in (*result.formula, *result.steps) for symbol in line.symbols))


def opening(step: Step) -> str:
    """The words before a record that infers nothing."""
    return "In general, with no assumption:" if step.kind == "lemma" and not step.text else _OPENINGS[step.kind]


def rule(step: Step) -> str:
    """How a step follows from what it cites."""
    if not step.checked:
        return "NOT ESTABLISHED"
    if step.kind == "induction":
        return f"by induction {step.note}"
    return f"by {step.note}" if step.note else _RULES.get(step.kind, "by algebra")


def closing(result: Result) -> str:
    """What a finished derivation amounts to, where its goal is not the claim."""
    family = result.verdict == "refuted" and result.evidence == "symbolic"
    return _FAMILY if family else ""


def result_text(result: Result) -> str:
    derived = (f"{capitalised(line.label)}: {line.maths}" for line in result.derived)
    lines = [f"{result.id}: {result.verdict} ({result.evidence})", *derived, summary(result)]
    return "\n".join([*lines, _witness_text(result.counterexample)] if result.counterexample else lines)


def result_html(result: Result) -> str:
    heading = f"<code>{escape(result.id)}</code>: <strong>{result.verdict}</strong> ({result.evidence})"
    witness = f"<pre>{escape(_witness_text(result.counterexample))}</pre>" if result.counterexample else ""
    derived = "".join(rf"<p>{escape(capitalised(line.label))}: \({escape(line.latex)}\)</p>" for line in result.derived)
    text = f"<p>{heading}<br>{escape(summary(result))}</p>{witness}"
    return f'<div class="tex2jax_ignore mathjax_ignore">{text}</div>{derived}'


def _witness_text(witness: Witness) -> str:
    return f"# {witness.comparison.text}\n{witness.python}" if witness.comparison else witness.python
