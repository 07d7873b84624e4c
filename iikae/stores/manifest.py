"""What a store was built with."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from iikae.errors import StoreError
from iikae.language import Language, Lexicon, Pack, load_language
from iikae.language.codes import covers

FORMAT = 2


class Side(NamedTuple):
    """A language whose texts can be searched, and the versions that analysed them."""

    language: str
    dictionary: str
    rules: str


@dataclass(frozen=True)
class Manifest:
    sides: tuple[Side, ...]
    lexicon: Lexicon
    format: int = FORMAT

    @classmethod
    def of(cls, codes: Iterable[str], lexicon: Lexicon) -> Self:
        """For a store of these languages that is built now."""
        languages = [load_language(code, lexicon) for code in codes]
        return cls(tuple(dict.fromkeys(Side(each.code, each.dictionary, each.rules) for each in languages)), lexicon)

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return tuple(side.language for side in self.sides)

    @property
    def language(self) -> str:
        """The first, in which entries keep their `text`."""
        return self.sides[0].language

    def renewed(self) -> Self:
        """The same languages and words, with this iikae's format, dictionaries and rules."""
        return self.of(self.languages, self.lexicon)

    def side_of(self, lang: str | None, location: str) -> int:
        """The number of a query's side."""
        if lang is None:
            return 0
        if (code := self.side_for(lang)) is None:
            options = " ".join(f"--lang {code}" for code in (*self.languages, lang))
            raise StoreError(
                f"{location} holds {' and '.join(self.languages)} sentences, not {lang}; "
                f"to search those too, run: iikae reindex {options} --store {location}"
            )
        return self.languages.index(code)

    def side_for(self, lang: str) -> str | None:
        """The side in that very language or, failing that, in a variety of it."""
        return lang if lang in self.languages else next((code for code in self.languages if covers(code, lang)), None)

    def installed(self, side: int) -> Language:
        """This iikae's analyser for a side, whatever the store was built with."""
        if side not in self._installed:
            self._installed[side] = load_language(self.sides[side].language, self.lexicon)
        return self._installed[side]

    def is_current(self, side: int) -> bool:
        language = self.installed(side)
        return self.format == FORMAT and (language.dictionary, language.rules) == self.sides[side][1:]

    def load_language(self, location: str, side: int = 0) -> Language:
        """The analyser that the store at `location` was built with, which must be the one installed."""
        language = self.installed(side)
        if not self.is_current(side):
            _, dictionary, rules = self.sides[side]
            raise StoreError(
                f"{location} was built in format {self.format} with {dictionary} and rules {rules}, but this iikae "
                f"has format {FORMAT}, {language.dictionary} and rules {language.rules}; "
                f"run: iikae reindex --store {location}"
            )
        return language

    def to_json(self) -> dict[str, Any]:
        lexicon = self.lexicon
        return {
            "format": self.format,
            "sides": [side._asdict() for side in self.sides],
            "synonyms": lexicon.synonyms,
            "protected": lexicon.protected,
            "user_dictionary": b64encode(zlib.compress(lexicon.user_dictionary)).decode(),
            "packs": lexicon.packs,
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        lexicon = Lexicon(
            tuple(map(tuple, fields["synonyms"])),
            tuple(fields["protected"]),
            zlib.decompress(b64decode(fields["user_dictionary"])),
            tuple(Pack(*pack) for pack in fields["packs"]),
        )
        return cls(tuple(Side(**side) for side in fields["sides"]), lexicon, fields["format"])

    @cached_property
    def _installed(self) -> dict[int, Language]:
        return {}
