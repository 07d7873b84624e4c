"""Translation memories, TMX 1.1 to 1.4."""

import re
from collections.abc import Iterator

from iikae.entries import Entry, Skipped, Translation
from iikae.indexer.readers.languages import Units, normal_code
from iikae.indexer.readers.markup import XML_LANG, segment_text, units_of
from iikae.indexer.readers.options import ReadOptions
from iikae.indexer.readers.streams import Source

TAG_PROPERTY = "x-tag"
UNKNOWN_LANGUAGE = "und"

_FACETS = ("domain", "customer", "client")
_OMEGAT_TAG = re.compile(r"</?[a-z]{1,3}\d+/?>")  # OmegaT keeps its inline markup as text.


def read_tmx(source: Source, language: str, options: ReadOptions) -> Iterator[Entry | Skipped]:
    units, from_omegat = Units(source.name, language), False
    for unit in units_of(source, options.encoding, "tmx", ("header", "tu")):
        if str(unit.tag).endswith("header"):
            from_omegat = unit.get("creationtool", "").startswith("OmegaT")
            continue
        sides, tags = [], []
        for child in unit:
            if code := child.get(XML_LANG) or child.get("lang"):
                for segment in child:
                    if str(segment.tag).endswith("seg"):
                        text, code = segment_text(segment), normal_code(code)
                        text = _OMEGAT_TAG.sub("", text).strip() if from_omegat else text
                        sides.append(Translation(text, None if code == UNKNOWN_LANGUAGE else code))
            if (kind := child.get("type")) and (value := (child.text or "").strip()):
                if kind == TAG_PROPERTY:
                    tags.append(value)
                elif (facet := kind.lower().removeprefix("x-")) in _FACETS:
                    tags.append(f"{facet}={value}")
        yield from units.entries(sides, unit.sourceline or 0, tuple(tags))
    units.finish()
