"""XLIFF 1.2 and 2."""

from collections.abc import Iterator

from iikae.entries import Entry, Skipped, Translation
from iikae.indexer.readers.languages import Units, evident_language, normal_code
from iikae.indexer.readers.markup import XML_LANG, Element, local_name, segment_text, units_of
from iikae.indexer.readers.options import ReadOptions
from iikae.indexer.readers.streams import Source

_UNFINISHED = ("new", "initial", "needs-")

_Pair = tuple[Element | None, Element | None, str]  # Source, target and state.


def read_xliff(source: Source, language: str, options: ReadOptions) -> Iterator[Entry | Skipped]:
    units = Units(source.name, language)
    for unit in units_of(source, options.encoding, "xliff", ("trans-unit", "unit")):
        inherited: dict[str, str] = {}
        for element in (unit, *unit.iterancestors()):
            inherited = dict(element.items()) | inherited
        source_code = inherited.get("source-language") or inherited.get("srcLang")
        target_code = inherited.get("target-language") or inherited.get("trgLang") or options.target_lang
        data = {item.get("id", ""): item.text or "" for item in unit.iterfind("{*}originalData/{*}data")}
        for original, target, state in _segments(unit) if local_name(unit) == "unit" else _trans_unit(unit):
            line = (unit if original is None else original).sourceline or 0
            sides = [_side(original, source_code, data), _side(target, target_code, data)]
            if inherited.get("translate") == "no":
                yield Skipped(source.name, line, "marked as not to be translated")
            elif not sides[1].text:
                yield Skipped(source.name, line, "not translated")
            elif state.startswith(_UNFINISHED):
                yield Skipped(source.name, line, f"the translation is unfinished ({state[:40]})")
            else:
                yield from units.entries(sides, line)
    units.finish()


def _side(element: Element | None, code: str | None, data: dict[str, str]) -> Translation:
    text = segment_text(element, data)
    code = code if element is None else element.get(XML_LANG, code)
    return Translation(text, normal_code(code) if code else evident_language([text]))


def _segments(unit: Element) -> Iterator[_Pair]:
    for segment in unit.iterfind("{*}segment"):
        yield segment.find("{*}source"), segment.find("{*}target"), segment.get("state", "")


def _trans_unit(unit: Element) -> Iterator[_Pair]:
    """Sentence by sentence where the unit is segmented, or else whole."""
    target = unit.find("{*}target")
    state = "" if target is None else target.get("state", "")
    originals, targets = _marked(unit.find("{*}seg-source")), _marked(target)
    if originals and targets:
        yield from ((original, targets.get(key), state) for key, original in originals.items())
    else:
        yield unit.find("{*}source"), target, state


def _marked(element: Element | None) -> dict[str | None, Element]:
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}
