"""LaTeX as MathML that can hold nothing but mathematics."""

import html
import re
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

_LONGEST = 20_000
_TAGS = "math mfrac mi mn mo mover mphantom mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr"
_TAGS += " munder munderover"
_ATTRIBUTES = "accent columnalign displaystyle fence form linethickness lspace mathvariant maxsize minsize"
_ATTRIBUTES += " movablelimits rspace scriptlevel stretchy width"
_OPENING, _CLOSING = ("{", r"\left", r"\begin"), ("}", r"\right", r"\end")
_BREAKS = (r"\quad", r"\qquad", r"\implies", r"\land", r"\le", r"\ge", r"\leq", r"\geq")
_RELATION = re.compile("[⟹⟺⟶⪯⪰≺≻]")  # The converter takes these for letters, which get no space around them.
_MACROS = re.compile(r"\\(?:[a-z]*def|(?:re)?new[a-z]+|DeclareMathOperator)\b")  # They can expand without end.


def pieces(latex: str) -> list[str]:
    """The formula, cut where a line may break: at a wide space or a relation, outside all brackets."""
    cuts, depth = [0], 0
    for token in re.finditer(r"\\(?:[a-zA-Z]+|.)|[{}]", latex):
        depth += (token[0] in _OPENING) - (token[0] in _CLOSING)
        if not depth and token[0] in _BREAKS and not latex[: token.start()].endswith(r"\not"):
            cuts.append(token.end() if token[0].endswith("quad") else token.start())
    return [latex[start:end] for start, end in pairwise([*cuts, len(latex)]) if latex[start:end].strip()]


def mathml(latex: str) -> Markup:
    """What cannot be typeset is shown as its source."""
    source = Markup("<code>{}</code>").format(latex)
    if len(latex) > _LONGEST or _MACROS.search(latex):
        return source
    try:
        tree = _sanitised(convert_to_element(latex.strip().strip("$")))
    except Exception:  # The converter has no common class for its errors.
        return source
    tree.set("displaystyle", "true")
    return Markup(tostring(tree, encoding="unicode", method="html"))


def _sanitised(element: Element) -> Element:
    """A copy without links, styles or foreign tags. The converter leaves entities in its text, unescaped."""
    kept = {name: value for name, value in element.attrib.items() if name in _ATTRIBUTES.split()}
    copy = Element(element.tag if element.tag in _TAGS.split() else "mrow", kept)
    copy.text = html.unescape(element.text or "")
    if copy.tag == "mi" and _RELATION.fullmatch(copy.text):
        copy.tag = "mo"
    if copy.tag == "mo" and copy.text in ("|", "‖", "/"):
        copy.attrib |= {"lspace": "0", "rspace": "0"}
    copy.extend([_sanitised(child) for child in element])
    return copy
