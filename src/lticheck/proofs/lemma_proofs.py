"""Running the written proof of a lemma of the library. Users' runs never do: they replay the steps that it gave."""

import inspect
from typing import Any

from lticheck.proofs import kernel
from lticheck.proofs.lemma import Lemma, being_proved
from lticheck.proofs.proof import Proof
from lticheck.proofs.translation import from_checker
from lticheck.reading.hooks import on_symbols
from lticheck.reading.source import remember
from lticheck.verifier.proofs.certificates import check
from lticheck.verifier.proofs.writing import Step, Writer


def prove(lemma: Lemma) -> dict[str, Any]:
    """The certificate takes the lemmas that it cites as given."""
    token = being_proved.set(lemma)
    try:
        step = _last_step(lemma)
    finally:
        being_proved.reset(token)
    certificate = Writer().certificate([], lemma.law.statement, step, [])
    checked = check(certificate, wherever_defined=True)
    lemma.require_own(checked.conclusion, checked.given)
    return certificate


def _last_step(lemma: Lemma) -> Step:
    proof, premises, goal = Proof(), [], lemma.theorem.statement
    while goal.op == "implies":
        premises.append(goal.args[0])
        goal = goal.args[1]
    proof.state(premises, goal, {})
    variables = {x.args[0]: x for parameter in lemma.law.parameters for x in parameter.free}
    wanted = list(inspect.signature(lemma.body).parameters)[1:]
    remember(lemma.body)
    last = on_symbols(lemma.body, proof, **{name: from_checker(variables[name]) for name in wanted})
    theorem = proof.reached(last)
    for premise in reversed(premises):
        theorem = kernel.discharge(theorem, [premise])
    return theorem.step()
