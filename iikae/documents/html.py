"""Finds what is to be translated in a text or in HTML, and puts translations in its place. The rest stays as it is."""

import html
from html.parser import HTMLParser
from itertools import accumulate, pairwise

from iikae.documents.base import Edit, edited
from iikae.errors import UsageError

_KEPT_ELEMENTS = ("script", "style", "code", "textarea")
_VOID_ELEMENTS = ("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr")
_END = "<iikae-end>"


class Document:
    def __init__(self, source: str, is_html: bool) -> None:
        self._source, self._is_html = source, is_html
        self.segments = []
        for start, end in _text_runs(source) if is_html else _lines(source):
            written = source[start:end]
            text = " ".join(html.unescape(written).split()) if is_html else written.strip()
            if any(map(str.isalpha, text)):  # A rule or a bare number needs no translation.
                self.segments.append(Edit(end - len(written.lstrip()), start + len(written.rstrip()), text))

    def rebuild(self, translations: list[str]) -> str:
        """From one translation for each segment. In HTML it goes in as text, whatever it holds."""
        texts = [html.escape(text, quote=False) for text in translations] if self._is_html else translations
        return edited(self._source, (old._replace(text=new) for old, new in zip(self.segments, texts, strict=True)))


def _lines(text: str) -> list[tuple[int, int]]:
    return list(pairwise(accumulate(map(len, text.splitlines(keepends=True)), initial=0)))


def _text_runs(markup: str) -> list[tuple[int, int]]:
    # The parser reports no text until a tag follows it. Its `close` would, but is quadratic on unclosed tags.
    finder = _RunFinder(markup + _END)
    try:
        finder.feed(finder.markup)
    except AssertionError:  # How it reports a broken <![...]>.
        finder.last_tag = ""
    if finder.last_tag != _END:
        raise UsageError("Invalid request: the HTML has a tag, comment or script that is not closed")
    return finder.runs


class _RunFinder(HTMLParser):
    def __init__(self, markup: str) -> None:
        super().__init__()
        self.markup, self.last_tag = markup, ""
        self.runs: list[tuple[int, int]] = []
        self._line_starts = list(accumulate((len(line) + 1 for line in markup.split("\n")), initial=0))
        self._kept: list[str] = []  # The element that is not to be translated, and those of its name within it.

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.last_tag = self.get_starttag_text() or ""
        is_kept = tag in _KEPT_ELEMENTS or (("translate", "no") in attrs and tag not in _VOID_ELEMENTS)
        if tag == self._kept[0] if self._kept else is_kept:
            self._kept.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._kept[:1] == [tag]:
            self._kept.pop()

    def handle_data(self, data: str) -> None:
        if self._kept:
            return
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        end = start + 1 if self.markup[start] == "<" else self.markup.index("<", start)
        if self.runs and self.runs[-1][1] == start:  # A "<" that opens no tag comes as data of its own.
            start = self.runs.pop()[0]
        self.runs.append((start, end))
