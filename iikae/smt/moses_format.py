"""What reading and writing Moses's files share."""

import re

SEPARATOR = "|||"
LOWEST_SCORE = -100.0  # Moses floors every log at this.

_ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
_ESCAPING = str.maketrans(_ESCAPES)
_MEANINGS = {escape: character for character, escape in _ESCAPES.items()} | {"&bar;": "|", "&bra;": "[", "&ket;": "]"}
_ESCAPED = re.compile("|".join(_MEANINGS))


def escape(text: str) -> str:
    return text.translate(_ESCAPING)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda found: _MEANINGS[found[0]], text) if "&" in text else text
