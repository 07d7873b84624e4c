"""Takes a text or some HTML apart into what is to be translated, and puts the translations in its place."""

import re
from collections.abc import Callable
from typing import NamedTuple

from iikae.errors import UsageError

_IS_PAGE = re.compile(r"\s*<(?:!doctype|html)", re.IGNORECASE)
_KEPT = "self::script or self::style or self::code or self::textarea or @translate='no'"


class Document(NamedTuple):
    segments: list[str]
    rebuild: Callable[[list[str]], str]  # From one translation for each segment.


def text_document(text: str) -> Document:
    """Line by line, keeping line breaks and indentation."""
    lines = text.splitlines(keepends=True)

    def rebuild(translations: list[str]) -> str:
        remaining = iter(translations)
        return "".join(_within_margins(line, next(remaining)) if line.strip() else line for line in lines)

    return Document([line.strip() for line in lines if line.strip()], rebuild)


def html_document(markup: str) -> Document:
    """Each run of text between tags. A translation goes in as text, whatever it holds."""
    from lxml import etree, html

    is_page, parser = _IS_PAGE.match(markup), html.HTMLParser(encoding="utf-8", default_doctype=False)
    source = markup if is_page else f"<html><body>{markup}"
    root = etree.fromstring(source.encode(errors="replace"), parser)
    if root is None or parser.error_log.filter_from_fatals():
        raise UsageError("Invalid request: the HTML cannot be read")
    runs = [run for run in root.xpath(f"//text()[not(ancestor::*[{_KEPT}])]") if run.strip()]

    def rebuild(translations: list[str]) -> str:
        for run, translation in zip(runs, translations, strict=True):
            text = _within_margins(run, " ".join(translation.split()))
            try:
                setattr(run.getparent(), "tail" if run.is_tail else "text", text)
            except ValueError:
                raise UsageError("Invalid request: HTML cannot hold control characters") from None
        written: str = html.tostring(root.getroottree(), encoding="unicode")
        return written if is_page else re.sub(r"^<html[^>]*><body[^>]*>|</body>|</html>", "", written)

    return Document([" ".join(run.split()) for run in runs], rebuild)


def _within_margins(original: str, translation: str) -> str:
    return original.replace(original.strip(), translation, 1)
