"""Changes to one entry, each of which can be undone."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self

from iikae.entries import REPLACES, Entry, Translation, checked_tags
from iikae.errors import UsageError
from iikae.indexer.incoming import checked, on_earliest_side
from iikae.stores.analysis import records_of
from iikae.stores.base import Selection, Store, merged


class UnknownEntryError(UsageError):
    """No entry within the tags has this id, or the entry has no such text."""


class Change(NamedTuple):
    """What an edit did, as entries are stored."""

    removed: tuple[Entry, ...]
    added: tuple[Entry, ...]

    def to_json(self) -> dict[str, Any]:
        return {name: [{"id": each.id, **each.to_json()} for each in own] for name, own in self._asdict().items()}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(*(tuple(map(Entry.from_json, fields[name])) for name in cls._fields))


class Editor:
    """Edits the entries that carry all `tags`, in the name of `by`. An edit outranks all that came before it.

    A text is named by its language (None if that is unnamed) and itself. It may be on any side.
    """

    def __init__(self, store: Store, tags: Iterable[str] = (), by: str = "") -> None:
        self._store, self._tags, self._by = store, checked_tags(tags), by

    def add(self, entry: Entry) -> Change:
        """One entry, with the editor's tags. Its `language` says which side `text` is on."""
        sides = self._sides()
        provenance = entry.provenance or self._stamp("created")
        entry = entry._replace(rank=self._next_rank(), preferred=(), provenance=provenance)
        return self._put(checked(entry, sides[0], sides, self._tags))

    def correct(self, id: str, language: str | None, old: str | None, new: str) -> Change:
        """Put `new` in the place of one text or, with no `old`, beside the others. It becomes the preferred one."""
        if not (new := new.strip()):
            raise UsageError("the new text is empty")
        entry, texts = self._entry(id, language, old)
        place = len(texts) if old is None else texts.index(Translation(old, language))
        texts[place : place + 1] = [Translation(new, language)]
        ranks = {**dict(entry.preferred), new: self._next_rank()}
        return self._rewrite(entry, texts, ranks)

    def set_text(self, id: str, language: str, text: str, old: str | None = None) -> Change:
        """`correct`, for a caller who need not name the old text unless the entry has several in the language."""
        own = [each.text for each in self._entry(id)[1] if each.language == language]
        if old is None and text in own:
            return self.prefer(id, language, text)
        if old is None and len(own) > 1:
            raise UsageError(f"entry {id} has {len(own)} texts in {language}; say which with --old")
        return self.correct(id, language, old or next(iter(own), None), text)

    def prefer(self, id: str, language: str | None, text: str) -> Change:
        entry, texts = self._entry(id, language, text)
        return self._rewrite(entry, texts, {**dict(entry.preferred), text: self._next_rank()})

    def remove(self, id: str) -> Change:
        return self._apply(Change((self._entry(id)[0],), ()))

    def remove_text(self, id: str, language: str | None, text: str | None = None) -> Change:
        """One translation or, with no `text`, all in the language. The entry's other languages stay."""
        entry, texts = self._entry(id, language, text)
        kept = [each for each in texts if each.language != language or text not in (None, each.text)]
        if kept == texts:
            raise UnknownEntryError(f"entry {id} has no text in {language}")
        return self._rewrite(entry, kept, dict(entry.preferred))

    def undo(self, change: Change) -> Change:
        """Returns the change that redoes it."""
        sides = self._sides()
        restored = tuple(checked(entry, sides[0], sides, ()) for entry in change.removed)
        stored = self._stored([entry.id for entry in change.added])
        if any(stored.get(entry.id) != entry._replace(line=0) for entry in change.added):
            raise UsageError("the entry has been changed again since; undo that first")
        if not all(set(self._tags) <= set(entry.tags) for entry in restored):
            raise UnknownEntryError("that change was made outside these tags")
        return self._apply(Change(change.added, restored))

    def _entry(self, id: str, language: str | None = None, text: str | None = None) -> tuple[Entry, list[Translation]]:
        """With all its texts, its own first. `text`, if it is given, must be one of them."""
        entry = self._stored([id.lower()]).get(id.lower())
        if entry is None:
            raise UnknownEntryError(f"no entry has the id {id[:40]}")
        texts = [Translation(entry.text, entry.language or self._sides()[0]), *entry.translations]
        if text is not None and Translation(text, language) not in texts:
            raise UnknownEntryError(f"entry {id} has no such text in {language or 'an unnamed language'}")
        return entry, texts

    def _rewrite(self, old: Entry, texts: list[Translation], ranks: dict[str, int]) -> Change:
        sides, texts = self._sides(), list(dict.fromkeys(texts))
        if not any(language in sides for _, language in texts):
            raise UsageError(f"that would leave the entry no text in {' or '.join(sides)}; delete the entry instead")
        new = old._replace(
            text=texts[0].text,
            translations=tuple(texts[1:]),
            preferred=tuple((text, ranks[text]) for text in dict(texts) if text in ranks),
            provenance=(*[each for each in old.provenance if each[0].startswith("created")], *self._stamp("changed")),
        )
        new = checked(on_earliest_side(new, texts[0].language, sides), sides[0], sides, ())
        if earlier := [id for id in dict.fromkeys([*replaced_ids(old), old.id]) if id != new.id]:
            new = new._replace(provenance=(*new.provenance, (REPLACES, " ".join(earlier))))
        return self._put(new, old)

    def _put(self, new: Entry, *replaced: Entry) -> Change:
        """An entry that already has the new one's id becomes one with it."""
        twin = self._stored([new.id]).get(new.id)
        if twin and twin not in replaced:
            ranks = dict(sorted([*twin.preferred, *new.preferred], key=lambda pair: pair[1]))
            provenance = dict(new.provenance)
            if earlier := dict.fromkeys([*replaced_ids(twin), *replaced_ids(new)]):
                provenance[REPLACES] = " ".join(earlier)
            new = merged(twin, new)._replace(preferred=tuple(ranks.items()), provenance=tuple(provenance.items()))
            replaced = (*replaced, twin)
        return self._apply(Change(replaced, (new._replace(line=0),)))

    def _apply(self, change: Change) -> Change:
        replacing = Selection([entry.id for entry in change.removed], tags=self._tags) if change.removed else None
        if change.added:
            with self._store.contents() as contents:
                manifest = contents.manifest.renewed()
            self._store.write(manifest, records_of(change.added, manifest), replacing)
        elif replacing:
            self._store.delete(replacing)
        return change

    def _stored(self, ids: Sequence[str]) -> dict[str, Entry]:
        with self._store.read() as snapshot:
            return snapshot.with_ids(ids, self._tags)

    def _sides(self) -> tuple[str, ...]:
        with self._store.read() as snapshot:
            return snapshot.sides

    def _next_rank(self) -> int:
        with self._store.contents() as contents:
            return contents.history().next_rank

    def _stamp(self, event: str) -> tuple[tuple[str, str], ...]:
        when = (event, datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ"))
        return (when, (f"{event}_by", self._by)) if self._by else (when,)


def replaced_ids(entry: Entry) -> list[str]:
    return dict(entry.provenance).get(REPLACES, "").split()
