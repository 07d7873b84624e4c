"""SRT and WebVTT subtitles. A translation takes the place of its cue's words, and keeps the cue's tags and lines."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from iikae.documents.base import Edit, Languages, Segment, edited, fits, line_ending
from iikae.documents.inline import Code, Fill, Inline, Piece
from iikae.errors import CorpusError
from iikae.indexer.readers.formats import TIMING
from iikae.indexer.readers.languages import evident_language
from iikae.indexer.readers.markup import BREAK

REVIEW_NOTE = "NOTE iikae: review the next cue"

_TAG = r"</?(?:[ibuscv]|font|lang|ruby|rt)(?:[\s.][^<>\n]*)?>|<[\d:.]+>|\{\\[^{}\n]*}"
_INLINE = re.compile(rf"(<rt>.*?</rt>|{_TAG}|\r\n|[\r\n])", re.IGNORECASE)
_NEW_SPEAKER = re.compile(rf"(?:{_TAG})*?\s*(?:[-‐–—－](?![\d-])|>>|&gt;&gt;|<v[\s.])", re.IGNORECASE)
_LEAD_IN = re.compile(r"^\s*(?:[-‐–—－](?![\d-])|>>|&gt;&gt;|♪)[\s♪]*")
_REOPENED = re.compile(r"</([ibu])>(\r\n|[\r\n])<\1>")  # Italics that are closed and opened again for each line.


class _Place(NamedTuple):
    note: Edit  # What marks its cue for review in WebVTT.
    start: int
    end: int


class Subtitles:
    def __init__(self, name: str, lines: list[str], codec: str) -> None:
        self._text, self._codec = "".join(lines), codec
        self._newline = line_ending("".join(lines[:1]))
        self._is_vtt = self._text.lstrip("\ufeff \r\n").startswith("WEBVTT")
        self._segments: list[Segment] = []
        self._places: list[_Place] = []
        starts = [0, *accumulate(map(len, lines))]
        timings = [index for index, line in enumerate(lines) if re.match(TIMING, line.removeprefix("\ufeff"))]
        if not timings and not self._is_vtt and self._text.strip():
            raise CorpusError(f"{name} has no cue with a timing such as 00:00:01,000 --> 00:00:02,000")
        for timing, following in zip(timings, [*timings[1:], len(lines)], strict=False):
            blank = [not line.strip() for line in lines[max(timing - 2, 0) : timing]]
            cue = starts[timing - 1 if blank == [True, False] else timing]  # It may have a name.
            note = Edit(cue, cue, self._newline * (not any(blank)) + REVIEW_NOTE + self._newline * 2)
            for first, last in self._turns(lines, timing + 1, following):
                end = starts[last] + len(lines[last].rstrip("\r\n"))
                self._segments.append(Segment(Inline(list(self._pieces(self._text[starts[first] : end]))), first + 1))
                self._places.append(_Place(note, starts[first], end))
        self.languages: Languages = (evident_language([each.inline.text for each in self._segments[:200]]), None)

    def segments(self, target: str | None) -> list[Segment]:
        return self._segments

    def filled(self, fills: Sequence[Fill | None], target: str | None) -> bytes:
        done = [(place, fill) for place, fill in zip(self._places, fills, strict=True) if fill]
        edits = [Edit(place.start, place.end, self._markup(fill)) for place, fill in done]
        if self._is_vtt:
            edits += {place.note for place, fill in done if not fill.finished}
        text = edited(self._text, edits)
        return text.encode(self._codec if fits(text, self._codec) else "utf-8-sig")

    def _turns(self, lines: list[str], start: int, stop: int) -> list[tuple[int, int]]:
        """The first and last line of what each speaker says in a cue."""
        if not self._is_vtt and start < stop < len(lines) and lines[stop - 1].strip().isdecimal():
            stop -= 1  # The next cue's number.
        turns: list[tuple[int, int]] = []
        for index in range(start, stop):
            if not lines[index].strip("\r\n") and self._is_vtt:
                break  # Notes and styles may follow. In SRT, people leave blank lines inside a cue.
            if turns and turns[-1][1] == index - 1 and lines[index].strip() and not _NEW_SPEAKER.match(lines[index]):
                turns[-1] = turns[-1][0], index
            elif lines[index].strip():
                turns.append((index, index))
        return turns

    def _pieces(self, written: str) -> Iterator[Piece]:
        has_begun = False
        for index, part in enumerate(_INLINE.split(_REOPENED.sub(r"\2", written))):
            if index % 2 and part.isspace():
                yield Code(part, BREAK)
            elif index % 2:
                name = re.findall(r"\w+", part)[0].lower() if part[0] == "<" else ""
                if name not in ("ruby", "rt"):  # A reading belongs to the original's words.
                    yield Code(part, closes=name) if part[1] == "/" else Code(part, opens=name)
            else:
                lead_in = "" if has_begun else "".join(_LEAD_IN.findall(part))
                words = part.removeprefix(lead_in).rstrip("♪")
                yield from [Code(lead_in)] if lead_in else []
                yield html.unescape(words) if self._is_vtt else words
                yield from [Code(notes)] if (notes := part[len(lead_in + words) :]) else []
                has_begun = has_begun or bool(words.strip())

    def _markup(self, fill: Fill) -> str:
        """A translation's own blank line or arrow would end the cue."""

        def written(text: str) -> str:
            text = re.sub(r"\s*[\r\n]\s*", " ", text)
            return html.escape(text, quote=False) if self._is_vtt else re.sub(r"-+>", "→", text)

        markup = "".join(written(piece) if isinstance(piece, str) else piece.markup for piece in fill.pieces)
        # A break for which the translation is too short has come last.
        return re.sub(rf"(?:\r\n|[\r\n])(?=(?:{_TAG}|[\s♪])*\Z)", "", markup, flags=re.IGNORECASE)
