"""XLIFF 1.2 and 2, and the dialects of Trados, memoQ and Phrase."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from iikae.entries import Entry, Skipped, Translation
from iikae.indexer.readers.formats import ReadOptions
from iikae.indexer.readers.languages import Units, evident_language, language_of_label
from iikae.indexer.readers.markup import XML_LANG, Codes, Element, local_name, units_of
from iikae.indexer.readers.streams import Source

UNITS = ("trans-unit", "unit")
MEMOQ, PHRASE = "{MQXliff}", "{http://www.memsource.com/mxlf/2.0}"

_UNFINISHED = re.compile(r"^(?:new|initial)$|needs|reject|draft|fuzzy|machine", re.IGNORECASE)
_CONFIRMED = re.compile(r"Translated$|Approved|.*Confirmed$|Proofread")  # By Trados, and by memoQ.


class Segment(NamedTuple):
    source: Element
    target: Element | None
    unit: Element
    status: Element | None  # XLIFF 2's <segment>, or Trados's <sdl:seg>.
    codes: Codes
    languages: tuple[str | None, str | None]
    context: str
    locked: bool


def read_xliff(source: Source, sides: Sequence[str], options: ReadOptions) -> Iterator[Entry | Skipped]:
    units = Units(source.name, sides)
    for segment in _segments(source, options.encoding):
        line, (ours, theirs) = segment.source.sourceline or 0, segment.languages
        original, text = segment.codes.text(segment.source), segment.codes.text(segment.target)
        if _inherited(segment.unit, "translate") == "no":
            yield Skipped(source.name, line, "marked as not to be translated")
        elif not text:
            yield Skipped(source.name, line, "not translated")
        elif state := unfinished(segment):
            yield Skipped(source.name, line, f"the translation is unfinished ({state[:40]})")
        else:
            theirs = theirs or language_of_label(options.target_lang) or evident_language([text])
            pair = [Translation(original, ours or evident_language([original])), Translation(text, theirs)]
            yield from units.entries(pair, Entry("", source=source.name, line=line, context=segment.context))
    units.finish()


def source_texts(source: Source, encoding: str | None) -> Iterator[str]:
    return (each.codes.text(each.source) for each in _segments(source, encoding))


def _segments(source: Source, encoding: str | None) -> Iterator[Segment]:
    return (segment for unit in units_of(source, encoding, "xliff", UNITS) for segment in segments_of(unit))


def segments_of(unit: Element) -> Iterator[Segment]:
    """Sentence by sentence where the unit is segmented, or else whole. A converted PO file's header has none."""
    if unit.get("restype") == "x-gettext-domain-header":
        return
    data = {item.get("id", ""): item.text or "" for item in unit.iterfind("{*}originalData/{*}data")}
    ours = _inherited(unit, "source-language") or _inherited(unit, "srcLang")
    theirs = _inherited(unit, "target-language") or _inherited(unit, "trgLang")
    locked = _inherited(unit, "translate") == "no" or _is_locked(unit)
    for source, target, status in _pairs(unit):
        if source is not None:
            labels = source.get(XML_LANG, ours), theirs if target is None else target.get(XML_LANG, theirs)
            languages = language_of_label(labels[0]), language_of_label(labels[1])
            context = unit.get("resname") or unit.get("name") or ""
            yield Segment(source, target, unit, status, Codes(data), languages, context, locked or _is_locked(status))


def _pairs(unit: Element) -> list[tuple[Element | None, Element | None, Element | None]]:
    if local_name(unit) == "unit":
        return [(each.find("{*}source"), each.find("{*}target"), each) for each in unit.iterfind("{*}segment")]
    target = unit.find("{*}target")
    sources, targets = _marked(unit.find("{*}seg-source")), _marked(target)
    statuses = {each.get("id", "").replace(" ", "_x0020_"): each for each in unit.iterfind("{*}seg-defs/{*}seg")}
    if sources and (targets or not Codes().text(target)):
        return [(source, targets.get(key), statuses.get(key)) for key, source in sources.items()]
    return [(unit.find("{*}source"), target, next(iter(statuses.values()), None))]


def _marked(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid", ""): mark for mark in marks if mark.get("mtype") == "seg"}


def _inherited(element: Element, name: str) -> str | None:
    parent = element.getparent()
    return element.get(name) or (None if parent is None else _inherited(parent, name))


def _is_locked(element: Element | None) -> bool:
    names = ("locked", f"{MEMOQ}locked", f"{PHRASE}locked")
    return element is not None and any(element.get(name) in ("true", "locked") for name in names)


def unfinished(segment: Segment) -> str:
    """The state that shows the translation to be a draft or rejected, or else ""."""
    unit, status = segment.unit, segment.status
    in_trados = status is not None and local_name(status) == "seg"
    own = status.get("conf", "not confirmed") if status is not None and in_trados else unit.get(f"{MEMOQ}status")
    if own and not _CONFIRMED.match(own):
        return own
    if unit.get(f"{PHRASE}confirmed") == "0":
        return "not confirmed"
    holder = unit.find("{*}target") if status is None or in_trados else status
    marks = {} if holder is None else dict(holder.items())
    state, detail = marks.get("state", ""), marks.get("state-qualifier") or marks.get("subState", "")
    if _UNFINISHED.search(state):
        return state
    if "reject" in detail.lower() or (not (state or own) and re.search("fuzzy|suggestion|-mt$", detail)):
        return detail
    return "not approved" if unit.get("approved") == "no" and not (state or own) else ""
