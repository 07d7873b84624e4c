"""PO and POT files. Only the lines of a message's translation and its fuzzy flag are written again."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from iikae.documents.base import Edit, Languages, Segment, edited, fits, line_ending
from iikae.documents.inline import Fill, Inline
from iikae.errors import needs_extra
from iikae.indexer.readers.po import Message, header_of, languages_of, messages_of
from iikae.language.codes import primary

with needs_extra("documents"):
    from translate.lang.data import languages as gettext_languages
    from translate.storage.pypo import quoteforpo


class Catalogue:
    def __init__(self, name: str, lines: list[str], codec: str) -> None:
        self._lines, self._codec = lines, codec
        self._starts = [0, 0, *accumulate(map(len, lines))]  # By line number.
        self._newline = line_ending("".join(lines[:1]))
        self._all = list(messages_of(name, (line.removeprefix("\ufeff") for line in lines), codec))
        self._messages = [message for message in self._all if message.originals and not message.obsolete]
        self._header = header_of(self._all)
        self.languages: Languages = languages_of(self._all)

    def segments(self, target: str | None) -> list[Segment]:
        segments, plurals = [], self._plurals(target)
        # Where a rule has more than "one" and "many", a stored translation need not be of the right form.
        is_simple = plurals <= 2 and "%" not in self._plural_forms(target)
        for message in self._messages:
            line, kept = message.lines["msgid"], any(message.forms) or not message.forms
            is_format = any(flag.endswith("-format") and not flag.startswith("no-") for flag in message.flags)
            can_finish = is_simple or len(message.originals) == 1
            for text, context in _wanted(message, plurals):
                sense = context if "msgctxt" in message.texts else ""
                segments.append(Segment(Inline([text], is_format), line, context, kept, None, can_finish, sense))
        return segments

    def filled(self, fills: Sequence[Fill | None], target: str | None) -> bytes:
        edits: list[Edit] = []
        pending, plurals = iter(fills), self._plurals(target)
        for message in self._messages:
            own = list(islice(pending, len(_wanted(message, plurals))))
            if any(own):
                edits += self._message_edits(message, [fill or Fill([], False) for fill in own])
        charset = self._header.get("content-type", "").partition("charset=")[2].lower()
        is_usable = charset not in ("", "charset", "ascii", "us-ascii")
        keeps_charset = is_usable and all(fits(edit.text, self._codec) for edit in edits)
        edits += self._header_edits(target, keeps_charset) if edits else []
        return edited("".join(self._lines), edits).encode(self._codec if keeps_charset or not edits else "utf-8")

    def _plural_forms(self, target: str | None) -> str:
        """The header's rule, or else the language's usual one."""
        if re.search(r"nplurals\s*=\s*[1-9]", own := self._header.get("plural-forms", "")):
            return own
        code = primary(target or "")
        known = gettext_languages.get(_locale(target or "")) or gettext_languages.get("zh_CN" if code == "zh" else code)
        return f"nplurals={known[1]}; plural={known[2]};" if known else "nplurals=2; plural=(n != 1);"

    def _plurals(self, target: str | None) -> int:
        return int(re.findall(r"nplurals\s*=\s*(\d)", self._plural_forms(target))[0])

    def _message_edits(self, message: Message, fills: list[Fill]) -> Iterator[Edit]:
        texts = ["".join(map(str, fill.pieces)) for fill in fills]
        keys = [f"msgstr[{index}]" for index in range(len(texts))] if len(message.originals) > 1 else ["msgstr"]
        yield self._translation_edit(message, dict(zip(keys, texts, strict=True)))
        finished = all(fill.finished for fill in fills)
        comments = range(message.line, min(message.lines.values()))
        if finished:
            for number in comments if "fuzzy" in message.flags else ():
                if self._lines[number - 1].startswith(("#,", "#=")):
                    rest = re.sub(r"\s*\bfuzzy\b,|,?\s*\bfuzzy\b", "", self._lines[number - 1])
                    yield Edit(self._starts[number], self._starts[number + 1], rest if rest.strip("#=\r\n ") else "")
        elif "fuzzy" not in message.flags:
            number = next((n for n in comments if self._lines[n - 1].startswith(("#,", "#|"))), comments.stop)
            at, has_flags = self._starts[number], self._lines[number - 1].startswith("#,")
            yield Edit(at, at + 2, "#, fuzzy,") if has_flags else Edit(at, at, f"#, fuzzy{self._newline}")

    def _translation_edit(self, message: Message, texts: dict[str, str]) -> Edit:
        first = min(number for key, number in message.lines.items() if key.startswith("msgstr"))
        end = self._starts[message.last_line] + len(self._lines[message.last_line - 1].rstrip("\r\n"))
        return Edit(self._starts[first], end, self._written(texts))

    def _written(self, texts: dict[str, str]) -> str:
        return self._newline.join(f"{key} {self._newline.join(quoteforpo(text))}" for key, text in texts.items())

    def _header_edits(self, target: str | None, keeps_charset: bool) -> list[Edit]:
        """Fills in what gettext needs to read the translations, where a template leaves it open."""
        fields = {} if keeps_charset else {"Content-Type": "text/plain; charset=UTF-8"}
        if target and not self.languages[1]:
            fields["Language"] = _locale(target)
        if "plural-forms" in self._header or any(len(message.originals) > 1 for message in self._messages):
            fields["Plural-Forms"] = self._plural_forms(target)
        old = text = self._all[0].forms[0] if self._header else ""
        for key, value in fields.items():
            if self._header.get(key.lower()) != value:
                text, count = re.subn(rf"(?im)^{key}:.*", f"{key}: {value}", text)
                text = text if count else f"{text.rstrip()}\n{key}: {value}\n".lstrip()
        if text == old:
            return []
        if self._all[0].forms and not self._all[0].originals:
            return [self._translation_edit(self._all[0], {"msgstr": text})]
        return [Edit(0, 0, f'msgid ""{self._newline}{self._written({"msgstr": text})}{self._newline * 2}')]


def _wanted(message: Message, plurals: int) -> list[tuple[str, str]]:
    """The text and the context for each form. A single form is to serve every number, as the plural does."""
    texts = message.originals
    if len(texts) > 1:
        texts = [texts[0], *texts[1:] * (plurals - 1)] if plurals > 1 else texts[1:]
    return [(text, message.context(index, len(texts))) for index, text in enumerate(texts)]


def _locale(code: str) -> str:
    """As gettext spells it: pt_BR, zh_Hant."""
    language, *rest = code.split("-")
    return "_".join([language, *(part.upper() if len(part) == 2 else part.title() for part in rest)])
