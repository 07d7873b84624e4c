"""Translation memories, TMX 1.1 to 1.4."""

import re
from collections.abc import Iterator, Sequence

from iikae.entries import Entry, Skipped, Translation
from iikae.indexer.readers.formats import ReadOptions
from iikae.indexer.readers.languages import Units, language_of_label
from iikae.indexer.readers.markup import BREAK, XML_LANG, Codes, Element, joined, units_of
from iikae.indexer.readers.streams import Source

TAG_PROPERTY = "x-tag"
CONTEXT_PROPERTY = "x-context"
UNKNOWN_LANGUAGE = "und"
PROVENANCE = {"created": "creationdate", "created_by": "creationid", "changed": "changedate", "changed_by": "changeid"}

_FACETS = ("domain", "customer", "client")
_OMEGAT_TAG = re.compile(r"</?([a-z]{1,3})\d+(/?)>")  # OmegaT keeps its inline markup as text.


def read_tmx(source: Source, sides: Sequence[str], options: ReadOptions) -> Iterator[Entry | Skipped]:
    units = Units(source.name, sides)
    for unit, texts, _ in _units(source, options.encoding):
        line, context, level, tags = unit.sourceline or 0, "", "", []
        for child in unit:
            if (kind := child.get("type")) and (value := (child.text or "").strip()):
                if kind == TAG_PROPERTY:
                    tags.append(value)
                elif kind == CONTEXT_PROPERTY:
                    context = value
                elif kind == "x-ConfirmationLevel":  # From Trados.
                    level = value
                elif (facet := kind.lower().removeprefix("x-")) in _FACETS:
                    tags.append(f"{facet}={value}")
        if level.startswith(("Draft", "Rejected")):
            yield Skipped(source.name, line, f"the translation is unfinished ({level[:40]})")
            continue
        # OmegaT and others date the translation, which comes last, instead of the unit.
        dated = dict([*(unit[-1].items() if len(unit) else ()), *unit.items()])
        provenance = tuple((key, dated[name]) for key, name in PROVENANCE.items() if dated.get(name))
        yield from units.entries(texts, Entry("", (), tuple(tags), source.name, line, context, provenance))
    units.finish()


def source_texts(source: Source, encoding: str | None) -> Iterator[str]:
    for _, sides, code in _units(source, encoding):
        yield from ([text for text, language in sides if language == code] or [side.text for side in sides])[:1]


def _units(source: Source, encoding: str | None) -> Iterator[tuple[Element, list[Translation], str | None]]:
    """Each unit with its sides, and the language that it was translated from."""
    header: dict[str, str] = {}
    for unit in units_of(source, encoding, "tmx", ("header", "tu")):
        if str(unit.tag).endswith("header"):
            header = dict(unit.items())
            continue
        sides, codes, from_omegat = [], Codes(), header.get("creationtool", "").startswith("OmegaT")
        for child in unit:
            if code := child.get(XML_LANG) or child.get("lang"):
                for text in [codes.text(segment) for segment in child if str(segment.tag).endswith("seg")]:
                    text = _from_omegat(text, codes) if from_omegat else text
                    sides.append(Translation(text, language_of_label(code)))
        yield unit, sides, language_of_label(unit.get("srclang") or header.get("srclang"))


def _from_omegat(text: str, codes: Codes) -> str:
    def stand_in(tag: re.Match[str]) -> str:
        """Its tags for a word processor's runs of formatting, <t1/>, stand alone too."""
        return BREAK if tag[1] == "br" else codes.placeholder(tag[0]) if tag[2] and tag[1] != "t" else ""

    return joined(_OMEGAT_TAG.sub(stand_in, text))
