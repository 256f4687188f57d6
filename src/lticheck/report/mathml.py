"""LaTeX as MathML that can hold nothing but mathematics."""

import html
import re
from bisect import bisect
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

_LONGEST = 20_000
_TAGS = "math mfrac mi mn mo mover mphantom mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr"
_TAGS += " munder munderover"
_ATTRIBUTES = "accent columnalign displaystyle fence form linethickness lspace mathvariant maxsize minsize"
_ATTRIBUTES += " movablelimits rspace scriptlevel stretchy width"
_CLOSERS = {"{": "}", r"\left": r"\right", r"\begin": r"\end", "(": ")", "[": "]"}
_TOKEN = re.compile(r"\\(left|right)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\.|.)|\\(?:[a-zA-Z]+|.)|[][{}()+=-]")
_BREAKS = (r"\implies", r"\land", r"\lor", r"\le", r"\ge", r"\leq", r"\geq", r"\preceq")
_SHORTEST_PIECE, _SHORTEST_BEFORE_A_SIGN, _LONGEST_GROUP = 20, 40, 90
"""In characters of LaTeX: a shorter piece is not cut, and a longer bracket may be."""
_TALL = ("mfrac", "mtable", "munderover", "munder", "msqrt")
_PARTNERS: dict[str | None, str] = {"(": ")", "[": "]", "⌊": "⌋"}
_BRACKETS = {*_PARTNERS, *_PARTNERS.values()}
_OPERATOR = re.compile("[⟹⟺⟶⪯⪰≺≻⌊⌋]")  # The converter takes these for letters, which get no space around them.
_UPRIGHT = re.compile(r"\\mathrm(?=\{[A-Za-z]+\})")  # The converter sets these in italics.
_SIZED = re.compile(r"\\[bB]igg?[lr]?(?=([][()]))")  # Chromium ignores the size of a bracket that bears an exponent.
_MACROS = re.compile(r"\\(?:[a-z]*def|(?:re)?new[a-z]+|DeclareMathOperator)\b")  # They can expand without end.


def pieces(latex: str) -> list[str]:
    """The formula, cut where a line may break: at a wide space, a relation or a sign, outside all short brackets."""
    if len(latex) > _LONGEST:
        return [latex]
    latex = _SIZED.sub(lambda x: r"\left" if x[1] in "([" else r"\right", latex)
    tokens = list(_TOKEN.finditer(latex))
    groups, cuts, whole_until = _groups(tokens), [0], 0
    for token in tokens:
        if token.start() < whole_until:
            continue
        end = groups.get(token.start(), 0)
        if token[0] in ("{", r"\begin") or end - token.start() <= _LONGEST_GROUP:
            whole_until = end + 1
        is_sign = token[0] in "+=-" and latex.endswith(" ", 0, token.start())
        is_relation = token[0] in _BREAKS and not latex.endswith(r"\not", 0, token.start())
        length = token.start() - cuts[-1]
        if token[0] in (r"\quad", r"\qquad"):
            cuts.append(token.end())
        elif (is_sign and length >= _SHORTEST_BEFORE_A_SIGN) or (is_relation and length >= _SHORTEST_PIECE):
            cuts.append(token.start())
    parted = {place for ends in groups.items() if bisect(cuts, ends[0]) != bisect(cuts, ends[1]) for place in ends}

    def piece(start: int, end: int) -> str:
        """A bracket whose partner is in another piece cannot stretch."""
        return re.sub(r"\\(left|right)\.?", lambda x: "" if start + x.start() in parted else x[0], latex[start:end])

    return [piece(start, end) for start, end in pairwise([*cuts, len(latex)]) if latex[start:end].strip()]


def _groups(tokens: list[re.Match[str]]) -> dict[int, int]:
    """From the place of each opening bracket to that of its partner. A plain bracket may have none."""
    ends, opened = {}, []
    for token in tokens:
        name = f"\\{token[1]}" if token[1] else token[0]
        if name in _CLOSERS:
            opened.append((token.start(), _CLOSERS[name]))
        elif name in (closers := [closer for _, closer in opened]) and (name not in ")]" or name == closers[-1]):
            while (last := opened.pop())[1] != name:
                pass
            ends[last[0]] = token.start()
    return ends


def mathml(latex: str) -> Markup:
    """What cannot be typeset is shown as its source."""
    source = Markup("<code>{}</code>").format(latex)
    if len(latex) > _LONGEST or _MACROS.search(latex):
        return source
    try:
        tree = _sanitised(convert_to_element(_UPRIGHT.sub(r"\\text", latex.strip().strip("$"))))
    except Exception:  # The converter has no common class for its errors.
        return source
    if latex.startswith(("+ ", "- ")):  # It continues the piece before.
        next(tree.iter("mo")).set("form", "infix")
    return Markup(tostring(tree, encoding="unicode", method="html"))


def _sanitised(element: Element) -> Element:
    """A copy without links, styles, foreign tags or idle rows. The converter leaves entities in its text, unescaped."""
    kept = {name: value for name, value in element.attrib.items() if name in _ATTRIBUTES.split()}
    copy = Element(element.tag if element.tag in _TAGS.split() else "mrow", kept)
    copy.text = html.unescape(element.text or "")
    if copy.tag == "mi" and _OPERATOR.fullmatch(copy.text):
        copy.tag = "mo"
    if copy.tag == "mo" and copy.text in ("|", "‖", "/"):
        copy.attrib |= {"lspace": "0", "rspace": "0"}
    if copy.text.isascii() and copy.text.isalpha() and len(copy.text) > 1 and copy.tag in ("mi", "mo"):
        copy.tag, copy.attrib = "mo", {"lspace": ".1em", "rspace": ".1em"}  # A function's name.
    if copy.tag == "mo" and copy.text in _BRACKETS:
        copy.attrib = {"stretchy": "false"}
    children = [_sanitised(child) for child in element]
    copy.extend(_stretched(children) if copy.tag in ("math", "mrow", "mtd") else children)
    return copy[0] if copy.tag == "mrow" and len(copy) == 1 and not copy.text else copy


def _stretched(children: list[Element]) -> list[Element]:
    """A pair of brackets gets a row of its own, and grows only around something tall."""
    row: list[Element] = []
    for child in children:
        row.append(child)
        if child.tag != "mo" or child.text not in _BRACKETS:
            continue
        start = next((k for k in reversed(range(len(row))) if _PARTNERS.get(row[k].text) == child.text), None)
        if start is not None and any(part.tag in _TALL for item in row[start:] for part in item.iter()):
            row[start].attrib, child.attrib, group = {}, {}, Element("mrow")
            group.extend(row[start:])
            row[start:] = [group]
    return row
