"""Streams the units of an XML file, and reads the text of a segment through its inline markup."""

import re
import sys
from base64 import b64decode
from collections.abc import Iterable, Iterator

from lxml import etree

from iikae.errors import CorpusError
from iikae.indexer.readers.streams import Source, codec_of, pieces_of
from iikae.language.placeholders import PLACEHOLDER
from iikae.parallel import batched

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_UNIT_BYTES = 10 << 20

BREAK = "\uffff"  # What a code for a line break stands for. It cannot occur in XML.

_PIECE = 1 << 10
# These hold the original document's own codes. Any other inline element wraps text.
_CODES = frozenset(["bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"])
_BREAK = re.compile(r"<br\b|<mq:ch\b|^(?:lb|x-br|xlf:lb|x-tab|line_break\w*|\\n|\n|\t)$", re.IGNORECASE)
_FORMATTING = re.compile(  # In HTML, Angular's ids, XLIFF 2's types and RTF.
    r"</|<(?:[abiupsq]|em|strong|span|font|su[bp]|div|li|[uo]l|h\d|code|small|cf)[\s>]"
    r"|(?:START|CLOSE)_|fmt$|\{?\\(?:b|i|ul|cf|fs?)\d*\b"
)
_BREAK_BETWEEN_WORDS = re.compile(f"(?<=[!-ӿ]){BREAK}+(?=[!-ӿ])")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def units_of(source: Source, encoding: str | None, root: str, names: tuple[str, ...]) -> Iterator[Element]:
    """Each element with one of the names, which is dropped once the caller has seen it.

    libxml2 itself bounds the depth (256) and the growth of entities, and is told to load nothing.
    """
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    pending = line = 0
    try:
        for pieces in batched(pieces_of(source, codec_of(source, encoding), _PIECE), 200):
            chunk = "".join(pieces).encode()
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
        raise CorpusError(f"{source.name}:{error.lineno or 1}: the XML is cut off or malformed ({cause})") from error
    if found != root:
        raise CorpusError(f"{source.name} is not {root.upper()}: its root element is <{found}>")


def _drop(unit: Element) -> None:
    unit.clear()
    while (parent := unit.getparent()) is not None:
        while unit.getprevious() is not None:
            del parent[0]
        unit = parent


def joined(pieces: Iterable[str]) -> str:
    """Text and stand-ins as one sentence, in which a break between words is a space."""
    return _BREAK_BETWEEN_WORDS.sub(" ", "".join(pieces)).replace(BREAK, "").strip()


def is_deleted(element: Element) -> bool:
    """Whether it holds text that a reviewer deleted with changes tracked."""
    kind = element.get("{MQXliff}tctype") or element.get("mtype") or element.get("type") or local_name(element)
    return local_name(element) not in _CODES and bool(re.search(r"(?i)\bdel(?:ete|eted|etion)?$", kind))


class Codes:
    """Reads the segments of one unit, so that a code has the same placeholder on each side."""

    def __init__(self, data: dict[str, str] | None = None) -> None:
        self._data = data or {}
        self._numbers: dict[str, int] = {}

    def text(self, segment: Element | None) -> str:
        if segment is None:
            return ""
        return joined(self._pieces(segment)) if len(segment) else (segment.text or "").strip()

    def _pieces(self, element: Element) -> Iterator[str]:
        yield element.text or ""
        for child in element:
            if (stand_in := self.stand_in(child)) is None:
                yield from self._pieces(child)
            else:
                yield stand_in
            yield child.tail or ""

    def stand_in(self, code: Element) -> str | None:
        """A placeholder for a code that stands for content, "" for formatting, and None for what wraps text."""
        name = local_name(code)
        if name == "cp":
            point = int(found[0], 16) if (found := re.fullmatch("[0-9A-Fa-f]{1,6}", code.get("hex", ""))) else 0
            return chr(point if point <= sys.maxunicode else 0)  # Analysis refuses the NUL, and so reports the unit.
        if name not in _CODES:
            return "" if is_deleted(code) else None
        written = code.text, self._data.get(code.get("dataRef", "")), *map(code.get, ("equiv-text", "equiv", "disp"))
        forms = [_decoded(form) for form in written if form]
        if name in ("ph", "x", "ut") and (own := next(filter(PLACEHOLDER.fullmatch, map(str.strip, forms)), None)):
            return own
        signs = [*forms, *filter(None, map(code.get, ("id", "ctype", "type", "subType")))]
        if any(map(_BREAK.search, signs)):
            return BREAK
        if name not in ("ph", "x") or any(map(_FORMATTING.match, signs)):
            return ""
        return self.placeholder(code.get("x") or next(iter(signs), ""))

    def placeholder(self, key: str) -> str:
        return f"{{x{self._numbers.setdefault(key, len(self._numbers) + 1)}}}"


def _decoded(form: str) -> str:
    """MateCat writes a code's text in base64."""
    packed = re.fullmatch(r"base64:((?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?)", form)
    return b64decode(packed[1]).decode(errors="replace") if packed else form
