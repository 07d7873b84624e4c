"""What a corpus is made of."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from iikae.errors import UsageError

MAX_TAG_LENGTH = 200


class Translation(NamedTuple):
    text: str
    language: str | None = None  # A lower-case code such as "en" or "zh-tw"; None when the file does not say.


class Entry(NamedTuple):
    """One unit of a corpus. The same text with other translations or tags is another entry."""

    text: str
    translations: tuple[Translation, ...] = ()
    tags: tuple[str, ...] = ()
    source: str = ""  # The file it first came from. Like `line`, no part of its identity.
    line: int = 0  # Only for reporting a skipped entry; stores do not keep it.

    @property
    def id(self) -> str:
        """32 hex digits, of which the first 16 are `text_id(text)`."""
        text, translations, tags, _, _ = self
        fields = [text, str(len(tags)), *sorted(tags)]
        if translations:
            fields += sorted([f"{language or ''}\0{target}" for target, language in translations])
        return text_id(text) + text_id("\0".join(fields))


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
