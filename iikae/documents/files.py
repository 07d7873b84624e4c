"""Opens a document as the format that its name or content shows."""

import io
from typing import NamedTuple

from iikae.documents.base import Document
from iikae.documents.subtitles import TIMING, Subtitles
from iikae.documents.xliff import Bilingual
from iikae.errors import CorpusError
from iikae.indexer.readers.formats import format_of
from iikae.indexer.readers.streams import Source, codec_of, open_source, pieces_of


class Opened(NamedTuple):
    document: Document
    content: bytes


def open_document(path: str, encoding: str | None = None) -> Opened:
    with open_source(path) as source:
        name, kind, codec = source.name, format_of(source), codec_of(source, encoding)
        content = source.stream.read()
    lines = list(pieces_of(_held(name, content), codec, len(content) + 1))
    if kind == "xliff":
        return Opened(Bilingual(_held(name, content), "".join(lines), codec), content)
    if name.lower().endswith((".srt", ".vtt")) or (kind is None and any(map(TIMING.match, lines[:100]))):
        return Opened(Subtitles(name, lines, codec), content)
    if kind == "po":
        from iikae.documents.po import Catalogue  # It needs the extra.

        return Opened(Catalogue(name, lines, codec), content)
    raise CorpusError(f"{name} is not PO, POT, XLIFF, SRT or WebVTT; for plain lines, use: iikae translate --input")


def _held(name: str, content: bytes) -> Source:
    return Source(name, io.BufferedReader(io.BytesIO(content), 1 << 18))
