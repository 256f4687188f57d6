"""Terms as a mathematician would type them in plain text, and what each symbol means."""

import re
import unicodedata
from dataclasses import replace
from typing import Any

from lticheck.terms.printing import GREEK, Bound, Printer, counted_from_one, size_name
from lticheck.terms.tree import ATOM, Node, Record

# As in `Record.binding`: how tightly the operation binds, then how tightly each operand must to need no brackets.
_PRODUCT, _QUOTIENT, _POWER, _SUPERSCRIPT = (6, 6, 6), (5, 5, 7), (7, 8, 8), (7, 8)
_FORMS: dict[str, str | tuple[str, tuple[int, ...]]] = {
    "implies": "{0} ⟹ {1}",
    "<=": "{0} ≤ {1}",
    "==": "{0} = {1}",
    "!=": "{0} ≠ {1}",
    "matrix_equal": "{0} = {1}",
    "psd_leq": ("{0} ⪯ {1}", (3, 4, 4)),
    "-": "{0} − {1}",
    "matrix_subtract": "{0} − {1}",
    "negative": "−{0}",
    "*": ("{0}·{1}", _PRODUCT),
    "scale": ("{1}·{0}", _PRODUCT),
    "matmul": ("{0}·{1}", _PRODUCT),
    "/": ("{0}/{1}", _QUOTIENT),
    "**": ("{0}^{1}", _POWER),
    "matrix_power": ("{0}^{1}", _POWER),
    "transpose": ("{0}ᵀ", _SUPERSCRIPT),
    "inv": ("{0}⁻¹", _SUPERSCRIPT),
    "pinv": ("{0}†", _SUPERSCRIPT),
    "embedded": ("{0} + √(−1)·{1}", (4, 4, 6)),
    "kron": ("{0} ⊗ {1}", (4, 7, 7)),
    "E": "e",
    "PI": "π",
    "abs": "|{0}|",
    "floor": "⌊{0}⌋",
    "indicator": "[{0}]",
    "maximum": "max({0}, {1})",
    "minimum": "min({0}, {1})",
    "eye": "I",
    "zeros": "0",
    "shift_matrix": "N_{{{0}}}",
    "unit_vector": "e_{{{1}}}",
    "element": "{0}_{{{1},{2}}}",
    "trace": "tr({0})",
    "norm": "‖{0}‖",
    "frobenius_norm": "‖{0}‖_F",
    "nuclear_norm": "‖{0}‖_*",
    "column_norm": "‖{0}‖₁",
    "sigma_min": "σ_min({0})",
    "eig_min": "λ_min({0})",
    "eig_max": "λ_max({0})",
    "spectral_radius": "ϱ({0})",
    "spectral_abscissa": "α({0})",
    "controllability_matrix": "C_{{{2}}}({0}, {1})",
    "gramian": "Γ_{{{2}}}({0}, {1})",
    "infinite_gramian": "Γ_∞({0}, {1})",
    "controllable_dimension": "rank C({0}, {1})",
    "controllability_index": "κ({0}, {1})",
    "coupling": "c_{{{2}}}({0}, {1})",
    "coupling_block": "B_{{{2}}}({0}, {1})",
    "reached": "P_{{{2}}}({0}, {1})",
    "new_states": "U_{{{2}}}({0}, {1})",
    "inverse_couplings": "Π_{{{2}}}({0}, {1})",
    "distance": "d({0}, {1})",
    "tends": ("{0} → {1}", (3,)),
    "diverges": ("{0} → ∞", (3,)),
}
# As in `Record.meaning`: letters for the operands, a colon, and what the symbol stands for.
_MEANINGS = {
    "indicator": "P: 1 if P holds, and otherwise 0",
    "shift_matrix": "n: the n × n matrix with ones just above the diagonal",
    "unit_vector": "n i: the i-th unit column",
    "pinv": "X: the pseudo-inverse",
    "embedded": "X Y: a complex matrix; on it, ᵀ is the conjugate transpose",
    "norm": "X: the spectral norm",
    "nuclear_norm": "X: the sum of the singular values",
    "column_norm": "X: the largest absolute column sum",
    "sigma_min": "X: the least singular value",
    "eig_min": "X: the least eigenvalue",
    "eig_max": "X: the largest eigenvalue",
    "singular_value": "X i: a singular value, the largest first",
    "eigenvalue": "X i: an eigenvalue, the least first",
    "spectral_radius": "A: the spectral radius",
    "spectral_abscissa": "A: the largest real part of an eigenvalue",
    "psd_leq": "X Y: Y − X is positive semidefinite",
    "controllability_matrix": "A H k: [H, AH, …, A^(k−1) H]",
    "gramian": "A H k: the Gramian, the sum of Aⁱ H Hᵀ (Aᵀ)ⁱ over 0 ≤ i < k",
    "infinite_gramian": "A H: the Gramian, the sum of Aⁱ H Hᵀ (Aᵀ)ⁱ over all i ≥ 0",
    "controllable_dimension": "A H: the dimension of the controllable subspace",
    "controllability_index": "A H: the controllability index",
    "block_size": "A H i: the size of block i + 1 of the staircase form",
    "coupling_block": "A H i: the staircase form's block A_{i+1,i}, or for i = 0 the top block of H",
    "coupling": "A H i: σ_min of the staircase form's block A_{i+1,i}, or for i = 0 of H₁, the top block of H",
    "reached": "A H i: the orthogonal projector onto the states that i steps reach",
    "new_states": "A H i: an orthonormal basis of the states that are new at step i + 1",
    "inverse_couplings": "A H k: H† A₂₁† … A_{k,k−1}†, where A_ij is (P_i − P_{i−1}) A (P_j − P_{j−1})",
    "staircase_basis": "A H k: an orthogonal basis in which the pair has staircase form",
    "unit_columns": "X: X with its columns scaled to length 1",
    "distance": "A H: the distance to uncontrollability",
    "unreachable": "A B: the orthogonal projector on the complement of what B reaches",
    "transient": "A r: the supremum of ‖Aᵏ‖/rᵏ over k ≥ 0",
    "dlyap": "A Q: the X with A X Aᵀ − X + Q = 0",
    "lyap": "A Q: the X with A X + X Aᵀ + Q = 0",
    "dare": "A B Q R S: the stabilising solution of the discrete Riccati equation",
    "care": "A B Q R S: the stabilising solution of the continuous Riccati equation",
    "hankel_singular_value": "A B C i: a Hankel singular value, the largest first",
    "continuous_hankel_singular_value": "A B C i: a Hankel singular value in continuous time, the largest first",
    "injection": "m n p: the n columns of the m × m identity that follow the first p",
}
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Maths(Printer):
    """Unicode, for a terminal."""

    at_least = "≥"
    counts_from_one = True

    def __init__(self, names: Any = None) -> None:
        super().__init__(latex=False, names=names)

    def spelled(self, name: str) -> str:
        name = size_name(name.removeprefix("S."))
        name = re.sub(r"[A-Za-z]+", _greek, name).replace("'", "′")
        name = re.sub(r"(\w)_hat(?=′*$)", _hatted, name)
        return re.sub(r"(?<=[^\W\d_])_?(\d+)(?=′*$)", lambda digits: digits[1].translate(_LOWERED), name)

    def styled(self, record: Record) -> Record:
        if (form := _FORMS.get(record.name)) is None:
            return record
        if isinstance(form, tuple):
            text, binding = form
            return replace(record, text=text, binding=binding)
        return replace(record, text=form, binding=record.binding if record.text else (ATOM,))

    def _form(self, item: Node, bound: Bound) -> tuple[int, str]:
        if item.op == "entry":
            row, column = (counted_from_one(self, index, bound) for index in item.args[1:])
            return ATOM, f"{self.show(item.args[0], ATOM, bound)}_{{{row},{column}}}"
        if item.op == "lambda":
            body, inside = self._open(item, bound)
            return ATOM, f"({inside[0]} ↦ {self.show(body, 0, inside)})"
        strength, shown = super()._form(item, bound)
        if item.op in ("assemble", "hstack", "vstack"):  # The brackets say enough.
            shown = re.sub(r"^(block|matrix)\((.*)\)$", r"\2", shown)
        return strength, _tidied(shown)


def _hatted(letter: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", letter[1] + "\N{COMBINING CIRCUMFLEX ACCENT}")


def _tidied(text: str) -> str:
    """With squares and digits as Unicode's superscripts and subscripts, and no needless braces."""
    text = re.sub(r"\^2(?![\d.])", "²", text)
    text = re.sub(r"_\{(\d+)\}", lambda digits: digits[1].translate(_LOWERED), text)
    text = re.sub(r"_\{([^{}])\}", r"_\1", text)
    return re.sub(r"_\{[^{}]*\}", lambda subscript: subscript[0].replace(" ", ""), text)


def _greek(word: re.Match[str]) -> str:
    name = "lambda" if word[0] == "lam" else word[0]
    if not GREEK.fullmatch(name):
        return name
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


def labels(item: Node, maths: Printer, latex: Printer) -> tuple[str, str]:
    """As plain text and as LaTeX. One particular coupling goes by its block of the staircase form."""
    if item.op == "coupling" and item.args[2].op == "number" and 0 < (i := item.args[2].args[0]) < 9:
        block, A = f"{i + 1}{i}", item.args[0]
        return (
            f"σ_min({maths.show(A, ATOM)}{block.translate(_LOWERED)})",
            rf"\sigma_{{\min}}({{{latex.show(A, ATOM)}}}_{{{block}}})",
        )
    return maths.show(item), latex.show(item)


def glossed(record: Record, operands: int) -> tuple[str, str, str] | None:
    """A symbol that needs explaining: as plain text, as LaTeX, and its meaning."""
    letters, _, meaning = (record.meaning or _MEANINGS.get(record.name, "")).partition(": ")
    if not meaning:
        return None
    names = (letters.split() + ["x"] * operands)[:operands]
    maths, latex = Maths(), Printer(latex=True)
    plain, typeset = ([printer.spelled(name) for name in names] for printer in (maths, latex))
    text = maths.styled(record).text
    return (
        _tidied(text.format(*plain)) if text else f"{record.name}({', '.join(plain)})",
        record.latex.format(*typeset) if record.latex else f"{latex.spelled(record.name)}({', '.join(typeset)})",
        meaning,
    )
