"""Gettext catalogues."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from iikae.entries import Entry, Skipped, Translation
from iikae.errors import CorpusError
from iikae.indexer.readers.formats import ReadOptions
from iikae.indexer.readers.languages import Units, evident_language, language_of_label, unnamed_language
from iikae.indexer.readers.streams import Source, codec_of, lines_of
from iikae.language.codes import named_language

MAX_MESSAGE_LINES = 100_000

_LINE = re.compile(r'(#~\s*)?(msgctxt|msgid(?:_plural)?|msgstr(?:\[\d\])?)?\s*"((?:[^"\\]++|\\.)*+)"')
_ESCAPE = re.compile(r"((?:\\[0-3]?[0-7]{1,2}|\\x[0-9A-Fa-f]{2})+)|\\(.)")
_ESCAPED = dict(zip("ntrabfv\"'?\\", "\n\t\r\a\b\f\v\"'?\\", strict=True))


@dataclass
class Message:
    line: int  # Where it begins, with its comments.
    last_line: int = 0
    texts: dict[str, str] = field(default_factory=dict)  # By keyword, such as "msgid" or "msgstr[1]".
    lines: dict[str, int] = field(default_factory=dict)  # Where each of those begins.
    flags: set[str] = field(default_factory=set)
    obsolete: bool = False

    @property
    def originals(self) -> list[str]:
        """The singular and any plural. The header has neither."""
        return [text for key in ("msgid", "msgid_plural") if (text := self.texts.get(key))]

    @property
    def forms(self) -> list[str]:
        return [text for key, text in sorted(self.texts.items()) if key.startswith("msgstr")]

    def context(self, form: int, forms: int) -> str:
        """Where a language has several plurals, their numbers keep them from being rivals."""
        return self.texts.get("msgctxt", "") + (f"[{form}]" if forms > 2 else "")


def messages_of(name: str, lines: Iterable[str], codec: str) -> Iterator[Message]:
    message, key = Message(0), ""
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line:
            continue
        _, keyword, text = found.groups() if (found := _LINE.fullmatch(line)) else (None, None, None)
        if (text is None or keyword in ("msgctxt", "msgid")) and "msgid" in message.texts:
            if line[0] == "#" or found:
                yield _unescaped(name, message, codec)
            message, key = Message(0), ""
        message.line, message.last_line = message.line or number, number
        if text is not None and (keyword not in message.texts if keyword else key):
            key, message.obsolete = keyword or key, line[0] == "#"
            message.lines.setdefault(key, number)
            message.texts[key] = message.texts.get(key, "") + text
        elif line[0] != "#":
            raise CorpusError(f"{name}:{number}: the line is cut off, or not valid in a PO file")
        elif line.startswith(("#,", "#=")):
            message.flags.update(line[2:].replace(",", " ").split())
        if number - message.line > MAX_MESSAGE_LINES:
            raise CorpusError(f"{name}:{number}: one message is past the limit of {MAX_MESSAGE_LINES:,} lines")
    if message.texts and not (message.forms or message.obsolete):
        raise CorpusError(f"{name}:{message.last_line}: the file is cut off before the last message's msgstr")
    if message.texts:
        yield _unescaped(name, message, codec)


def _unescaped(name: str, message: Message, codec: str) -> Message:
    def character(escape: re.Match[str]) -> str:
        if escape[2]:
            return _ESCAPED.get(escape[2], escape[0])
        octets = escape[1].encode().decode("unicode_escape").encode("latin-1")  # They are in the file's charset.
        return octets.decode("utf-8" if "utf" in codec else codec)

    try:
        message.texts = {key: _ESCAPE.sub(character, text) for key, text in message.texts.items()}
    except UnicodeError as error:
        raise CorpusError(f"{name}:{message.line}: an escape is not text in {codec}; name its --encoding") from error
    return message


def header_of(messages: Sequence[Message]) -> dict[str, str]:
    texts = [text for message in messages[:1] if not message.originals for text in message.forms]
    return {key.lower(): value.strip() for key, value in re.findall(r"(?m)^([\w-]+):(.*)", "".join(texts))}


def languages_of(messages: Sequence[Message]) -> tuple[str, str | None]:
    """The languages of msgid, which is English by custom, and of msgstr if the header names it."""
    header = header_of(messages)
    source, target = (language_of_label(header.get(key)) for key in ("x-source-language", "language"))
    target = target or named_language(header.get("language-team", "").partition("<")[0])  # As before gettext 0.18.
    evident = evident_language([text for message in messages[:500] for text in message.originals])
    return source or (evident if evident and evident != target else "en"), target


def _messages(source: Source, encoding: str | None) -> Iterator[Message]:
    return messages_of(source.name, lines_of(source, encoding), codec_of(source, encoding))


def source_texts(source: Source, encoding: str | None) -> Iterator[str]:
    return (text.strip() for each in _messages(source, encoding) if not each.obsolete for text in each.originals)


def read_po(source: Source, sides: Sequence[str], options: ReadOptions) -> Iterator[Entry | Skipped]:
    name, units, messages = source.name, Units(source.name, sides), _messages(source, options.encoding)
    head = list(islice(messages, 500))
    ours, theirs = languages_of(head)
    translated = [text for message in head if message.originals for text in message.forms if text]
    theirs = theirs or unnamed_language(f"{name} has no Language header;", translated, ours, options.target_lang)
    for message in chain(head, messages):
        originals, forms = message.originals, message.forms
        if originals and (message.obsolete or "fuzzy" in message.flags):
            yield Skipped(name, message.line, "obsolete" if message.obsolete else "marked fuzzy")
        elif originals and not any(forms):
            yield Skipped(name, message.line, "not translated")
        elif originals:
            for index, form in enumerate(forms):
                # In Japanese one form serves every number.
                texts = originals if len(forms) == 1 else originals[-1:] if index else originals[:1]
                pair = [*(Translation(text.strip(), ours) for text in texts), Translation(form.strip(), theirs)]
                unit = Entry("", source=name, line=message.line, context=message.context(index, len(forms)))
                yield from units.entries(pair, unit) if form else ()
    units.finish()
