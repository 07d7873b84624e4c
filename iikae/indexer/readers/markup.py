"""Streams the units of an XML file, and reads the text of a segment through its inline markup."""

import re
import sys
from collections.abc import Iterator
from functools import partial

from lxml import etree

from iikae.errors import CorpusError
from iikae.indexer.readers.streams import Source, text_of
from iikae.language.placeholders import PLACEHOLDER

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_UNIT_BYTES = 10 << 20

_CHUNK = 1 << 16
# These hold the original document's own codes. Any other inline element wraps text.
_CODES = frozenset(["bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"])
_BREAK = re.compile(r"<br\b|^(?:lb|x-br|xlf:lb|\\n|\n|\t)$", re.IGNORECASE)
_BREAK_MARK = "\uffff"  # Cannot occur in XML.
_BREAK_BETWEEN_WORDS = re.compile(f"(?<=[!-ӿ]){_BREAK_MARK}+(?=[!-ӿ])")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def units_of(source: Source, encoding: str | None, root: str, names: tuple[str, ...]) -> Iterator[Element]:
    """Each element with one of the names, which is dropped once the caller has seen it.

    libxml2 itself bounds the depth (256) and the growth of entities, and is told to load nothing.
    """
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        encoding="utf-8" if encoding else None,
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    chunks = iter(partial(source.stream.read, _CHUNK), b"")
    if encoding:
        texts = iter(partial(text_of(source, encoding).read, _CHUNK), "")
        chunks = (text.encode(errors="surrogatepass") for text in texts)
    pending = line = 0
    try:
        for chunk in chunks:
            parser.feed(chunk if line or pending else chunk.lstrip())
            pending += len(chunk)
            for _, unit in parser.read_events():
                pending, line = 0, unit.sourceline or 1
                yield unit
                _drop(unit)
            if pending > MAX_UNIT_BYTES:
                raise CorpusError(f"{source.name}:{line or 1}: the next unit is past the limit of 10 MiB")
        found = local_name(parser.close())
    except etree.XMLSyntaxError as error:
        cause = " ".join(re.sub(r",? (?:use|try|see) (?:XML_PARSE_HUGE|xmlCtxt).*", "", error.msg, flags=re.S).split())
        advice = "; name its --encoding" if "ncoding" in cause else ""
        raise CorpusError(
            f"{source.name}:{error.lineno or 1}: the XML is cut off or malformed ({cause}){advice}"
        ) from error
    if found != root:
        raise CorpusError(f"{source.name} is not {root.upper()}: its root element is <{found}>")


def _drop(unit: Element) -> None:
    unit.clear()
    while (parent := unit.getparent()) is not None:
        while unit.getprevious() is not None:
            del parent[0]
        unit = parent


def segment_text(segment: Element | None, data: dict[str, str] | None = None) -> str:
    """The text without its formatting codes. A code that stands for a placeholder, such as %s, stays as that."""
    if segment is None:
        return ""
    if not len(segment):
        return (segment.text or "").strip()
    text = _BREAK_BETWEEN_WORDS.sub(" ", "".join(_pieces(segment, data or {})))
    return text.replace(_BREAK_MARK, "").strip()


def _pieces(element: Element, data: dict[str, str]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if name in _CODES:
            yield _stand_in(child, data)
        elif name == "cp":
            point = int(found[0], 16) if (found := re.fullmatch("[0-9A-Fa-f]{1,6}", child.get("hex", ""))) else 0
            yield chr(point if point <= sys.maxunicode else 0)  # Analysis refuses the NUL, and so reports the unit.
        elif child.get("mtype") != "x-sdl-deleted":
            yield from _pieces(child, data)
        yield child.tail or ""


def _stand_in(code: Element, data: dict[str, str]) -> str:
    forms = [code.text, data.get(code.get("dataRef", "")), *map(code.get, ("equiv-text", "equiv", "disp"))]
    for form in filter(None, forms):
        if PLACEHOLDER.fullmatch(form.strip()) and local_name(code) in ("ph", "x", "ut"):
            return form.strip()
    forms += map(code.get, ("ctype", "type", "subType"))
    return _BREAK_MARK if any(_BREAK.search(form) for form in forms if form) else ""
