"""Where the tags of well-formed XML stand in its text, which lxml does not tell, and edits to them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from iikae.documents.base import Edit

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_TOKEN = re.compile(  # What is left open runs to the end, so that a malformed file is still scanned only once.
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:]]>|\Z)|<\?.*?(?:\?>|\Z)"
    rf"|<!(?:[^>\[\"']|{_QUOTED})*+|<(/?)([^\s/<>]++)(?:[^>\"']++|{_QUOTED})*+>?",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"\s(?:[\w.-]+:)?([\w.-]+)\s*=\s*({_QUOTED})")


@dataclass(slots=True)
class Tag:
    """An element: its start tag runs from `start` to `inner`, and its end tag, if any, from `closing` to `end`."""

    name: str
    start: int
    inner: int
    closing: int
    end: int

    @property
    def local_name(self) -> str:
        return self.name.rpartition(":")[2]

    def with_content(self, markup: str) -> Edit:
        if self.inner == self.end:
            return Edit(self.end - 2, self.end, f">{markup}</{self.name}>")
        return Edit(self.inner, self.closing, markup)

    def with_attribute(self, text: str, name: str, value: str, add: bool = True) -> list[Edit]:
        """Sets the attribute, whatever its prefix. Without `add`, only if the tag has it."""
        for found in _ATTRIBUTE.finditer(text, self.start, self.inner):
            if found[1] == name:
                return [Edit(found.start(2) + 1, found.end(2) - 1, escape(value))]
        at = self.start + len(text[self.start : self.inner].removesuffix(">").removesuffix("/").rstrip())
        return [Edit(at, at, f' {name}="{escape(value)}"')] if add else []


def tags_in(text: str) -> Iterator[Tag]:
    """In the order of the document. A tag's end is filled in once the scan has come that far."""
    opened: list[Tag] = []
    for found in _TOKEN.finditer(text):
        start, end = found.span()
        if found[1] and opened:
            tag = opened.pop()
            tag.closing, tag.end = start, end
        elif found[2]:
            tag = Tag(found[2], start, end, end, end)
            if text[end - 2] != "/":
                opened.append(tag)
            yield tag
