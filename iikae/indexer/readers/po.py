"""Gettext catalogues."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

import polib

from iikae.entries import Entry, Skipped, Translation
from iikae.errors import CorpusError
from iikae.indexer.readers.languages import Units, evident_language, named_language, normal_code
from iikae.indexer.readers.options import ReadOptions
from iikae.parallel import uncollected

MAX_MESSAGE_LINES = 100_000

_CHUNK_LINES = 2000
# polib takes the last character of a line for the closing quote, whatever it is.
_WHOLE_LINE = re.compile(r'(?:#.*|(?:msg[a-z_]+(?:\[\d\])?\s+)?"(?:[^"\\]++|\\.)*+")?')
# polib ends a line at these too, so they pass through it as lone surrogates.
_BREAKS = "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_hide = partial(re.compile(f"[{_BREAKS}]").sub, lambda found: chr(0xD800 + _BREAKS.index(found[0])))
_show = partial(re.compile("[\ud800-\ud808]").sub, lambda found: _BREAKS[ord(found[0]) - 0xD800])


def read_po(name: str, lines: Iterable[str], language: str, options: ReadOptions) -> Iterator[Entry | Skipped]:
    units = Units(name, language)
    codes: tuple[str, str | None] | None = None
    for offset, chunk in _chunks(name, lines):
        try:
            # polib's parser keeps its lines in a cycle. If no collection ages it, the next one frees it.
            catalogue = uncollected(partial(polib.pofile, encoding="utf-8"), _hide("\n".join(chunk)) + "\n\n")
        except (OSError, ValueError) as error:
            line = offset + (int(found[1]) if (found := re.search(r"line (\d+)", str(error))) else 1)
            raise CorpusError(f"{name}:{line}: not valid in a PO file") from error
        codes = codes or _languages(name, catalogue, language, options)
        for message in catalogue:
            line = offset + (message.linenum or 1)
            forms = [form for _, form in sorted(message.msgstr_plural.items())] or [message.msgstr]
            if message.obsolete or message.fuzzy:
                yield Skipped(name, line, "obsolete" if message.obsolete else "marked fuzzy")
            elif not any(forms):
                yield Skipped(name, line, "not translated")
            else:
                for originals, targets in _pairs(message, forms):
                    sides = [Translation(_show(text).strip(), codes[0]) for text in originals]
                    sides += [Translation(_show(text).strip(), codes[1]) for text in targets]
                    yield from units.entries(sides, line)
    units.finish()


def _pairs(message: polib.POEntry, forms: list[str]) -> list[tuple[list[str], list[str]]]:
    if not message.msgid_plural:
        return [([message.msgid], forms)]
    if len(forms) == 1:  # As in Japanese, where one form serves every number.
        return [([message.msgid, message.msgid_plural], forms)]
    return [([message.msgid], forms[:1]), ([message.msgid_plural], forms[1:])]


def _languages(name: str, catalogue: polib.POFile, language: str, options: ReadOptions) -> tuple[str, str | None]:
    """The languages of msgid, which is English by custom, and of msgstr."""
    labels = catalogue.metadata.get("X-Source-Language"), catalogue.metadata.get("Language") or options.target_lang
    source, target = (label and (named_language(label) or normal_code(label)) for label in labels)
    evident = evident_language([message.msgid for message in catalogue])
    source = source or (evident if evident and evident != target else "en")
    if target:
        return source, target
    texts = [text for message in catalogue for text in (message.msgstr, *message.msgstr_plural.values()) if text]
    target = evident_language(texts)
    if texts and target is None and source != language:
        raise CorpusError(f"{name} has no Language header; name the language of its translations with --target-lang")
    return source, target if target != source else None


def _chunks(name: str, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Runs of whole messages, each with the number of lines before it, since polib holds all that it is given."""
    chunk: list[str] = []
    offset, translated = 0, True
    for number, line in enumerate(map(str.strip, lines), 1):
        if not _WHOLE_LINE.fullmatch(line):
            raise CorpusError(f"{name}:{number}: the line is cut off, or not valid in a PO file")
        if line.startswith("msgstr"):
            translated = True
        elif line and line[0] != '"':
            if translated and len(chunk) >= _CHUNK_LINES and not _is_comment(chunk):
                yield offset, chunk
                offset, chunk = number - 1, []
            translated = translated and line[0] == "#"
        # Gettext allows "#comment"; polib wants a space there.
        chunk.append("# comment" if line[:1] == "#" and line[:2] not in ("#,", "#~") else line)
        if len(chunk) > MAX_MESSAGE_LINES:
            raise CorpusError(f"{name}:{number}: one message is past the limit of {MAX_MESSAGE_LINES:,} lines")
    if not translated:
        raise CorpusError(f"{name}:{offset + len(chunk)}: the file is cut off before the last message's msgstr")
    yield offset, chunk


def _is_comment(chunk: list[str]) -> bool:
    """Whether the chunk ends in a comment that belongs to the next message, such as its fuzzy flag."""
    last = next((line for line in reversed(chunk) if line), "")
    return last.startswith("#") and not (last.startswith("#~") and not chunk[-1])
