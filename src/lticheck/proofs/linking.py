"""Putting the steps of the library's lemmas into a certificate that cites them, for the checker to replay."""

from typing import Any

from lticheck.proofs.lemma import LEMMAS

_LABELS = {"number": 1, "variable": 2, "bound": 2, "lambda": 1, "call": 1}
"""How many of a term's operands are not places of terms."""


def linked(certificate: dict[str, Any]) -> dict[str, Any]:
    """Each lemma is written once, however often it is cited."""
    if LEMMAS.keys().isdisjoint(certificate["given"]):
        return certificate
    linker = _Linker(certificate["terms"])
    places = linker.steps_of(certificate, list(range(len(certificate["terms"]))))
    made = certificate | {
        "given": {name: place for name, place in certificate["given"].items() if name not in LEMMAS},
        "terms": linker.terms,
        "proof": [[list(x) if type(x) is tuple else x for x in step] for step in linker.steps],
        "reached": places[certificate["reached"]],
        "defined": sorted({places[step] for step in certificate["defined"]}),
    }
    if family := certificate.get("family"):
        made["family"] = family | {"diverges": places[family["diverges"]]}
    return made


class _Linker:
    def __init__(self, terms: list[list[Any]]) -> None:
        self.terms = list(terms)
        self.steps: dict[tuple[Any, ...], int] = {}
        self._term_places = {tuple(entry): place for place, entry in enumerate(terms)}
        self._lemmas: dict[str, int] = {}

    def steps_of(self, certificate: dict[str, Any], terms: list[int]) -> list[int]:
        """The new place of each of its steps, given that of each of its terms."""
        places: list[int] = []
        for rule, *operands in certificate["proof"]:
            if rule == "given" and operands[0] in LEMMAS:
                places.append(self._lemma(operands[0]))
                continue
            if rule not in ("axiom", "given"):
                operands = [tuple(places[i] for i in operands[0]), tuple(terms[i] for i in operands[1])]
            places.append(self.steps.setdefault((rule, *operands), len(self.steps)))
        return places

    def _lemma(self, name: str) -> int:
        if name not in self._lemmas:
            certificate = LEMMAS[name].certificate
            self._lemmas[name] = self.steps_of(certificate, self._terms_of(certificate))[certificate["reached"]]
        return self._lemmas[name]

    def _terms_of(self, certificate: dict[str, Any]) -> list[int]:
        places: list[int] = []
        for entry in certificate["terms"]:
            labels = 1 + _LABELS.get(entry[0], 0)
            moved = (*entry[:labels], *(places[i] for i in entry[labels:]))
            if moved not in self._term_places:
                self._term_places[moved] = len(self.terms)
                self.terms.append(list(moved))
            places.append(self._term_places[moved])
        return places
