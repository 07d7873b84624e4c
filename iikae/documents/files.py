"""Opens a document as the format that its name or content shows."""

import io

from iikae.documents.base import Document
from iikae.documents.subtitles import Subtitles
from iikae.documents.xliff import Bilingual
from iikae.errors import CorpusError
from iikae.indexer.readers.formats import format_of
from iikae.indexer.readers.streams import Source, codec_of, open_source, pieces_of


def open_document(path: str, encoding: str | None = None) -> tuple[Document, bytes]:
    """With the bytes that it was read from."""
    with open_source(path) as source:
        name, kind, codec = source.name, format_of(source), codec_of(source, encoding)
        content = source.stream.read()
    lines = list(pieces_of(_held(name, content), codec, len(content) + 1))
    if kind == "xliff":
        return Bilingual(_held(name, content), "".join(lines), codec), content
    if kind == "subtitles":
        return Subtitles(name, lines, codec), content
    if kind == "po":
        from iikae.documents.po import Catalogue  # It needs the extra.

        return Catalogue(name, lines, codec), content
    raise CorpusError(f"{name} is not PO, POT, XLIFF, SRT or WebVTT; for plain lines, use: iikae translate --input")


def _held(name: str, content: bytes) -> Source:
    return Source(name, io.BufferedReader(io.BytesIO(content), 1 << 18))
