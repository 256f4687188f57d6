"""Checking a proof, and saying exactly what was checked."""

from typing import Any

from ..fields import field, quoted
from ..limits import Unproved, proof_budget
from .axioms import axiom
from .certificates import Checked, check
from .format2 import upgraded
from .printing import declaration, text
from .terms import Term, subterms


def verify_proof(certificate: Any) -> tuple[int, list[str]]:
    lines = [f"Quoted {key}: {quoted(field(certificate, key, str))}" for key in ("claim", "statement")]
    is_old = field(certificate, "format", int) == 2
    try:
        with proof_budget.limited():
            steps = upgraded(certificate) if is_old else certificate
        checked = check(steps, wherever_defined=is_old)
    except Unproved as cause:
        return 1, [*lines, f"FAILED: {cause}"]
    with proof_budget.limited():
        lines += _statement(checked, "It holds, wherever it is defined, that:" if is_old else "It holds that:")
        for name, formula in checked.given.items():
            lines += [f"Given, and not checked, {quoted(name)}:", *_for_all([formula], "  "), f"    {text(formula)}"]
        lines += ["From the axioms:"] * bool(checked.axioms)
        lines += [_axiom(name) for name in sorted(checked.axioms)]
    kind = "a proof" if checked.constants is None else "a proof that a family refutes it"
    verdict = f"VERIFIED ({kind}{', given what is listed' * bool(checked.given)})"
    return 0, [*lines, "The verifier cannot know that this is the author's claim: compare them.", verdict]


def _axiom(name: str) -> str:
    variables = axiom(name).entry.get("for")
    return f"  {name}{f', for {variables}' if variables else ''}: {text(axiom(name).statement)}"


def _statement(checked: Checked, title: str) -> list[str]:
    formulas, constants = [*checked.premises, checked.conclusion], checked.constants or ()
    lines = [f"For no positive constants ({', '.join(map(text, constants))}) is the following true."]
    lines = lines * (checked.constants is not None) + _for_all(formulas, "", constants)
    lines += ["With:", *(f"  {text(x, formulas)}" for x in checked.premises)] * bool(checked.premises)
    return [*lines, title, f"  {text(checked.conclusion, formulas)}"]


def _for_all(formulas: list[Term], indent: str, constants: tuple[Term, ...] = ()) -> list[str]:
    variables = [x for x in subterms(*formulas) if x.op == "variable"]
    listed = sorted((x for x in variables if x not in constants), key=lambda x: (bool(x.shape), x.args[0]))
    return [f"{indent}For all:", *(f"{indent}  {declaration(x)}" for x in listed)] * bool(listed)
