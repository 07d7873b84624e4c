"""What `info` and `find` give."""

import re
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

from iikae.entries import Entry
from iikae.stores.base import Contents, Tags


@dataclass(frozen=True)
class StoreInfo:
    store: str
    sentences: int  # In the first language.
    entries: int
    language: str
    languages: list[str]  # The sides that can be searched.
    target_languages: list[str]
    format: int
    dictionary: str
    rules: str
    synonym_groups: int
    protected_terms: int
    user_dictionary: bool
    packs: list[str]
    tags: dict[str, int]

    @classmethod
    def of(cls, location: str, contents: Contents, tags: Tags) -> Self:
        manifest, census, lexicon = contents.manifest, contents.census(tags), contents.manifest.lexicon
        return cls(
            location,
            census.sentences,
            census.entries,
            manifest.language,
            list(manifest.languages),
            contents.target_languages(tags),
            manifest.format,
            manifest.sides[0].dictionary,
            manifest.sides[0].rules,
            len(lexicon.synonyms),
            len(lexicon.protected),
            bool(lexicon.user_dictionary),
            [pack.name for pack in lexicon.packs],
            census.tags,
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Hit(NamedTuple):
    """Where one of an entry's texts holds what was sought."""

    text: str
    language: str | None
    start: int
    end: int


class Found(NamedTuple):
    id: str
    entry: Entry  # As it is stored, but that `language` is always filled in.
    hits: list[Hit]

    @classmethod
    def of(cls, id: str, entry: Entry, sought: str, first_language: str) -> Self:
        entry = entry._replace(language=entry.language or first_language)
        hits = [
            Hit(text, language, *found.span())
            for text, language in ((entry.text, entry.language), *entry.translations)
            for found in re.finditer(re.escape(sought), text, re.IGNORECASE)
            if sought
        ]
        return cls(id, entry, hits)

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, **self.entry.to_json(), "hits": [hit._asdict() for hit in self.hits]}
