"""Users' text, made safe to show."""

import re

_ACTIVE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f"  # Control characters, apart from the tab and the newline.
    r"\u2028\u2029"  # Unicode's own line breaks.
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # Marks that reorder a line.
    r"\ud800-\udfff]"  # Surrogates, which no encoding can write.
)


def plain(text: str) -> str:
    """The text with its control characters spelled out, so that a terminal cannot act on them. Its lines stay."""
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """Plain text that cannot start a line of its own, and so cannot pass for a row or a message of lticheck's."""
    return plain(re.sub(r"\s+", lambda gap: " " if gap[0].strip(" ") else gap[0], text))
