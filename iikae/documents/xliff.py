"""XLIFF 1.2 and 2. Only the targets that are filled, and their states, are written again."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

from iikae.documents.base import Edit, Languages, Segment, edited
from iikae.documents.inline import Code, Fill, Inline, Piece
from iikae.documents.tags import Tag, tags_in
from iikae.errors import CorpusError
from iikae.indexer.readers import xliff
from iikae.indexer.readers.markup import Codes, Element, is_deleted, local_name, units_of
from iikae.indexer.readers.streams import Source

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FINISHED = "translated"
_NOT_STARTED = ("new", "needs-translation", "initial", "NotStarted", "not confirmed")
_OPENER = re.compile(r'<(?:\w+:)?(?:bpt|bx|sc)\b|<[^>]*"START_')
_CLOSER = re.compile(r'<(?:\w+:)?(?:ept|ex|ec)\b|<[^>]*"CLOSE_')


class _Place(NamedTuple):
    """The tags that matter for one segment."""

    unit: Tag
    source: Tag  # A <source>, or one sentence's <mrk>.
    target: Tag | None
    status: Tag | None
    whole_source: Tag  # The <seg-source> round a <mrk>; otherwise the same as `source`.
    whole_target: Tag | None
    kept: bool

    @property
    def is_version_2(self) -> bool:
        return self.unit.local_name == "unit"


class Bilingual:
    def __init__(self, source: Source, text: str, codec: str) -> None:
        self._text, self._codec = text, codec
        self._segments: list[Segment] = []
        self._places: list[_Place] = []
        self.languages: Languages = (None, None)
        tags = list(tags_in(text))
        self._headers = [tag for tag in tags if tag.local_name in ("xliff", "file")]
        firsts = (index for index, tag in enumerate(tags) if tag.local_name in xliff.UNITS)
        line, counted_to = 1, 0
        for unit in units_of(source, codec, "xliff", xliff.UNITS):
            elements, first = list(unit.iter()), next(firsts, len(tags))
            own = tags[first : first + len(elements)]
            if [tag.local_name for tag in own] != list(map(local_name, elements)):
                raise CorpusError(f"{source.name}:{unit.sourceline}: an entity or a nested unit hides this unit's tags")
            line, counted_to = line + text.count("\n", counted_to, own[0].start), own[0].start
            by_element: dict[Element | None, Tag] = dict(zip(elements, own, strict=True))
            for segment in xliff.segments_of(unit):
                self.languages = self.languages if self._segments else segment.languages
                self._add(segment, by_element, line)

    def segments(self, target: str | None) -> list[Segment]:
        return self._segments

    def filled(self, fills: Sequence[Fill | None], target: str | None) -> bytes:
        edits: list[Edit] = []
        for _, group in groupby(zip(self._places, fills, strict=True), key=lambda pair: pair[0].whole_source.start):
            sentences = list(group)
            edits += self._edits(sentences) if any(fill for _, fill in sentences) else []
        if edits and target:
            edits += self._language_edits(target)
        return edited(self._text, edits).encode(self._codec, "xmlcharrefreplace")

    def _add(self, segment: xliff.Segment, tags: dict[Element | None, Tag], line: int) -> None:
        inline = Inline(list(self._pieces(segment.source, segment.codes, tags)))
        whole_source, whole_target = segment.source, segment.target
        if local_name(segment.source) == "mrk":
            whole_source, whole_target = (
                next(segment.source.iterancestors("{*}seg-source")),
                segment.unit.find("{*}target"),
            )
        existing = segment.codes.text(segment.target)
        is_copy = existing == inline.text and xliff.unfinished(segment) in _NOT_STARTED
        is_left_out = segment.target is None and whole_target is not None and len(whole_target) > 0
        kept = segment.locked or is_left_out or (bool(existing) and not is_copy)
        self._segments.append(Segment(inline, line, segment.context, kept, segment.languages[1]))
        unit, source, target, status = tags[segment.unit], tags[segment.source], segment.target, segment.status
        self._places.append(
            _Place(unit, source, tags.get(target), tags.get(status), tags[whole_source], tags.get(whole_target), kept)
        )

    def _pieces(self, element: Element, codes: Codes, tags: dict[Element | None, Tag]) -> Iterator[Piece]:
        yield element.text or ""
        for child in element:
            tag, stand_in = tags[child], codes.stand_in(child)
            markup = self._text[tag.start : tag.end]
            if stand_in is None and tag.inner < tag.end:
                yield Code(self._text[tag.start : tag.inner], opens="element")
                yield from self._pieces(child, codes, tags)
                yield Code(self._text[tag.closing : tag.end], closes="element")
            elif stand_in:
                yield stand_in if tag.local_name == "cp" else Code(markup, stand_in)
            elif not is_deleted(child):
                yield Code(markup, "", "code" if _OPENER.match(markup) else "", "code" if _CLOSER.match(markup) else "")
            yield child.tail or ""

    def _edits(self, sentences: list[tuple[_Place, Fill | None]]) -> Iterator[Edit]:
        """For the sentences that share one <target>."""
        first, state = sentences[0][0], _state_of(sentences)
        contents = [(place, _markup(fill, first.is_version_2) if fill else "") for place, fill in sentences]
        if any(place.target for place, _ in sentences):
            yield from (place.target.with_content(markup) for place, markup in contents if markup and place.target)
        else:
            markup, whole = contents[0][1], first.whole_source
            if first.source is not whole:  # The target takes the source's marks, and whatever stands between them.
                inside = (place.source.with_content(markup) for place, markup in contents)
                moved = (Edit(start - whole.inner, end - whole.inner, new) for start, end, new in inside)
                markup = edited(self._text[whole.inner : whole.closing], moved)
            empty = first.whole_target
            yield empty.with_content(markup) if empty else self._new_target(first, markup, state or _FINISHED)
        for place, fill in sentences:
            yield from self._status_edits(place, fill.finished) if fill else ()
        yield from self._state_edits(first, state) if state and not first.is_version_2 else ()

    def _status_edits(self, place: _Place, finished: bool) -> Iterator[Edit]:
        """XLIFF 2 and Trados have a status for each sentence."""
        if place.status and place.is_version_2:
            yield from place.status.with_attribute(self._text, "state", "translated" if finished else "initial")
            detail = "iikae:same-text" if finished else "iikae:needs-review"
            yield from place.status.with_attribute(self._text, "subState", detail, add=not finished)
        elif place.status:
            yield from place.status.with_attribute(self._text, "conf", "Translated" if finished else "Draft")

    def _state_edits(self, place: _Place, state: str) -> Iterator[Edit]:
        in_memoq = "ManuallyConfirmed" if state == _FINISHED else "PreTranslated"
        yield from place.unit.with_attribute(self._text, "status", in_memoq, add=False)
        if state != _FINISHED:
            yield from place.unit.with_attribute(self._text, "approved", "no", add=False)
        if place.whole_target:
            yield from place.whole_target.with_attribute(self._text, "state", state, add=place.status is None)

    def _new_target(self, place: _Place, markup: str, state: str) -> Edit:
        source = place.whole_source
        before = self._text[self._text.rindex(">", 0, source.start) + 1 : source.start]
        name = source.name.removesuffix(source.local_name) + "target"
        attributes = f' state="{state}"' if place.status is None else ""
        attributes += "".join(re.findall(r"""\sxml:space=["']\w+["']""", self._text[source.start : source.inner]))
        return Edit(
            source.end, source.end, f"{before if before.isspace() else ''}<{name}{attributes}>{markup}</{name}>"
        )

    def _language_edits(self, target: str) -> Iterator[Edit]:
        for tag in self._headers:
            written = self._text[tag.start : tag.inner]
            for ours, theirs in (("source-language", "target-language"), ("srcLang", "trgLang")):
                if ours in written and theirs not in written:
                    yield from tag.with_attribute(self._text, theirs, target)


def _state_of(sentences: list[tuple[_Place, Fill | None]]) -> str | None:
    """XLIFF 1.2's, for a whole target. None leaves it as it is, since it speaks for earlier translations too."""
    if not all(fill or place.kept for place, fill in sentences):
        return "needs-translation"
    if not all(fill.finished for _, fill in sentences if fill):
        return "needs-review-translation"
    return _FINISHED if all(fill for _, fill in sentences) else None


def _markup(fill: Fill, is_version_2: bool) -> str:
    def written(text: str) -> str:
        escaped = escape(text, quote=False).replace("\r", "&#13;")
        return _NOT_IN_XML.sub(lambda found: f'<cp hex="{ord(found[0]):04X}"/>' if is_version_2 else " ", escaped)

    return "".join(written(piece) if isinstance(piece, str) else piece.markup for piece in fill.pieces)
