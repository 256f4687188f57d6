"""An automatic proof as data: its terms, and the laws and witnesses that the verifier replays."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from lticheck import verifier
from lticheck.terms.printing import text
from lticheck.terms.tree import Node
from lticheck.verifier.counterexamples import FORMAT


def proof_certificate(
    id: str, words: str, premises: Sequence[Node], conclusion: Node, steps: Iterable[Sequence[Any]]
) -> dict[str, Any] | None:
    """None if the proof uses a function or a rule that the verifier does not know."""
    terms: list[list[Any]] = []
    places: dict[Node, int] = {}

    def place(item: Any) -> int:
        if not isinstance(item, Node):
            raise verifier.Refused("a parameter")
        if item.op in ("named", "from_one"):
            return place(item.args[2 * (item.op == "named")])
        if item.op == "entry":
            return place(item.args[0].entry(item.args[1] + 1, item.args[2] + 1))
        if item not in places:
            written = [text(item)] if item.op == "number" else item.args[:2] if item.op == "variable" else []
            terms.append([item.op, *written, *map(place, item.args[len(written) :])])
            places[item] = len(terms) - 1
        return places[item]

    with suppress(verifier.Refused, RecursionError):
        data = {"format": FORMAT, "claim": id, "statement": words, "premises": list(map(place, premises))}
        data |= {"conclusion": place(conclusion), "proof": [[name, *map(place, at)] for name, *at in steps]}
        if verifier.verify(data := data | {"terms": terms})[0] == 0:
            return data
    return None
