"""Handing a proof to the checker. Nothing is `proved` unless `accept` returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from lticheck.errors import Unproved
from lticheck.proofs.argument import Argument
from lticheck.proofs.kernel import NAMED_AXIOMS
from lticheck.proofs.lemma import Lemma
from lticheck.proofs.linking import linked
from lticheck.proofs.translation import to_checker
from lticheck.terms.syntax import Formula, Term
from lticheck.verifier.proofs.certificates import check


@dataclass(frozen=True)
class Accepted:
    certificate: dict[str, Any]
    facts: frozenset[Any]
    """The named axioms and the facts that it cites."""


def accept(
    argument: Argument, premises: Sequence[Formula], conclusion: Formula, constants: Iterable[Term] | None = None
) -> Accepted:
    """Raises Unproved unless the checker accepts the argument as one for this formula, or with constants against it."""
    try:
        checked = check(certificate := linked(argument.write()))
    except Exception as cause:  # A fault in writing the steps costs only the proof, too.
        raise Unproved(f"the checker does not accept the proof: {cause}") from None
    claimed = (
        tuple(map(to_checker, premises)),
        to_checker(conclusion),
        None if constants is None else tuple(map(to_checker, constants)),
    )
    if (checked.premises, checked.conclusion, checked.constants) != claimed:
        raise Unproved("the proof is of another statement than the claim")
    # Whatever the checker was told to take for granted has to be a fact that the verdict names.
    named = {fact.id: to_checker(fact.theorem.statement) for fact in argument.facts if fact.is_given}
    if unnamed := [name for name, statement in checked.given.items() if named.get(name) is not statement]:
        raise Unproved(f"the proof takes {unnamed[0]} for granted, which is not a fact as it stands now")
    facts = frozenset(fact for fact in argument.facts if not isinstance(fact, Lemma))
    if facts != argument.facts:  # A lemma is not taken on trust. The axioms behind it are.
        facts = facts.union(NAMED_AXIOMS[name] for name in checked.axioms if name in NAMED_AXIOMS)
    return Accepted(certificate, facts)
