"""Prose as HTML, in which the powers and indices that plain text spells with ^ and _ are raised and lowered."""

import re

from markupsafe import Markup, escape

_GROUP = r"\{[^{}]+\}|[−-]?\((?:[^()]|\([^()]*\))+\)"
_SYMBOL = r"[−-]?(?:\d+(?:\.\d+)?|[A-Za-zα-ω∞])"
_END = r"(?![A-Za-z\d_α-ω])"
_POWER = rf"(?<=\S)\^(?P<power>{_GROUP}|{_SYMBOL}{_END})"
_AFTER_A_LONE_LETTER = r"(?:(?<=\b[^\W\d_])|(?<=\b[^\W\d_][\u0300-\u036f]))"
"""It may bear an accent. So `Γ_k` has an index, and `my_name` has none."""
_INDEX = rf"{_AFTER_A_LONE_LETTER}_(?P<index>{_GROUP}|(?:[a-z]+|{_SYMBOL}){_END})"
_SCRIPT = re.compile(f"{_POWER}|{_INDEX}")


def with_scripts(text: str) -> Markup:
    """What could be read in two ways, such as `2^ab`, stays as it was typed."""
    pieces, done = [], 0
    for script in _SCRIPT.finditer(text):
        tag = Markup("<sup>{}</sup>") if script["power"] else Markup("<sub>{}</sub>")
        inside = script["power"] or script["index"]
        if inside[0] in "({":
            inside = inside[1:-1]
        pieces += [escape(text[done : script.start()]), tag.format(with_scripts(inside))]
        done = script.end()
    return Markup().join([*pieces, escape(text[done:])])
