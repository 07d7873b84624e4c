"""What a corpus is made of."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any, NamedTuple

from iikae.errors import UsageError

MAX_TAG_LENGTH = 200
PROVENANCE_KEYS = ("created", "created_by", "changed", "changed_by")
REPLACES = "replaces"  # A further key of provenance: the ids, joined by spaces, that an entry had before its edits.


class Translation(NamedTuple):
    text: str
    language: str | None = None  # A lower-case code such as "en" or "zh-tw"; None when the file does not say.


class Entry(NamedTuple):
    """One unit of a corpus. The same text with other translations, tags or context is another entry."""

    text: str
    translations: tuple[Translation, ...] = ()
    tags: tuple[str, ...] = ()
    source: str = ""  # The file it first came from.
    line: int = 0  # Only for reporting a skipped entry; stores do not keep it.
    context: str = ""  # Where the text is used: PO's msgctxt, or XLIFF's resource name.
    provenance: tuple[tuple[str, str], ...] = ()  # Pairs with PROVENANCE_KEYS. Dates are ISO 8601.
    rank: int = 0  # A store numbers its imports and edits from 1, and a later one outranks an earlier one.
    repeats: int = 1  # How often its import held it.
    preferred: tuple[tuple[str, int], ...] = ()  # Those of its texts that an edit gave a rank of their own.
    language: str = ""  # Of `text`; empty for the first language of the store that holds it.

    @property
    def id(self) -> str:
        """32 hex digits, of which the first 16 are `text_id(text)`. Of the entry as stored, not turned round."""
        text, translations, tags = self[:3]
        fields = [text, str(len(tags)), *sorted(tags)]
        if translations:
            fields += sorted([f"{language or ''}\0{target}" for target, language in translations])
        if self.context or self.language:  # Three fields, which cannot be taken for translations.
            fields += ["", self.context, self.language]
        return text_id(text) + text_id("\0".join(fields))

    @property
    def top_rank(self) -> int:
        return max(self.rank, *(rank for _, rank in self.preferred)) if self.preferred else self.rank

    def texts_in(self, language: str, first: str) -> list[str]:
        """Its distinct texts on one side of a store whose first language is `first`."""
        if language == (self.language or first):
            return [self.text]
        return list({text: None for text, code in self.translations if code == language})

    def turned(self, text: str, language: str, first: str) -> "Entry":
        """The same unit seen from one of its `texts_in(language, first)`."""
        own = self.language or first
        if language == own:
            return self
        others = (Translation(self.text, own), *[each for each in self.translations if each.language != language])
        return Entry._make((text, others, *self[2:-1], "" if language == first else language))

    def to_json(self) -> dict[str, Any]:
        """All but its id and line, and but the later fields where they are empty."""
        fields: dict[str, Any] = {
            "text": self.text,
            "language": self.language,
            "translations": [{"text": text, "language": language} for text, language in self.translations],
            "tags": list(self.tags),
            "source": self.source,
            "rank": self.rank,
            "repeats": self.repeats,
        }
        if self.context:
            fields["context"] = self.context
        if self.provenance:
            fields["provenance"] = dict(self.provenance)
        if self.preferred:
            fields["preferred"] = [list(pair) for pair in self.preferred]
        return fields

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Entry":
        """The reverse of `to_json`. It does not check the values' types."""
        return cls(
            fields["text"],
            tuple([Translation(each["text"], each.get("language")) for each in fields.get("translations", ())]),
            tuple(fields.get("tags", ())),
            fields.get("source", ""),
            0,
            fields.get("context", ""),
            tuple(fields.get("provenance", {}).items()),
            fields.get("rank", 0),
            fields.get("repeats", 1),
            tuple([(text, rank) for text, rank in fields.get("preferred", ())]),
            fields.get("language", ""),
        )


class Description(NamedTuple):
    """What a JSON Lines export says about the store that it came from."""

    fields: dict[str, Any]


class Skipped(NamedTuple):
    """A unit of a file that was not imported."""

    source: str
    line: int
    reason: str


def text_id(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def checked_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Tags in their canonical order. A tag is any short label, such as `travel` or `customer=acme`."""
    distinct = {tag.strip() for tag in ([tags] if isinstance(tags, str) else tags)}
    for tag in distinct:
        if not tag or len(tag) > MAX_TAG_LENGTH or not tag.isprintable():
            raise UsageError(f"a tag is 1 to {MAX_TAG_LENGTH} printable characters, not {tag[:40]!r}")
    return tuple(sorted(distinct))


def unknown_tags(tags: tuple[str, ...]) -> str:
    """What to say of a filter that no entry passes."""
    return f"no entry has the tag {tags[0]}" if len(tags) == 1 else f"no entry has all the tags {', '.join(tags)}"
