"""Builds and looks after a store."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice, takewhile
from typing import Self

from iikae.entries import Entry, Skipped, checked_tags
from iikae.errors import CorpusError, StoreError, UsageError
from iikae.indexer.edits import Editor, replaced_ids
from iikae.indexer.incoming import ImportReport, Incoming, Item
from iikae.indexer.planning import Origin, check_replacement, manifest_for, ranked
from iikae.indexer.readers import ReadOptions, read_for_store
from iikae.indexer.summaries import Found, StoreInfo
from iikae.language import Language, Lexicon, load_language
from iikae.parallel import batched
from iikae.stores import StoreLike, open_store
from iikae.stores.analysis import BATCH_SIZE, records_of
from iikae.stores.base import EVERYTHING, History, Progress, Record, Selection, Tags
from iikae.stores.manifest import Manifest

MOST_FOUND = 10_000


class Indexer:
    """Writes to a store. `lang` and `lexicon` default to the store's own; `workers`, to one process for each core.

    `lang` may be several languages. The texts that are added are in the first, and each can then be searched.
    """

    def __init__(
        self,
        store: StoreLike,
        lang: str | Sequence[str] | None = None,
        lexicon: Lexicon | None = None,
        workers: int | None = None,
    ) -> None:
        codes = [lang] if lang and isinstance(lang, str) else lang or ()
        self._named = list(dict.fromkeys(load_language(code).code for code in codes))
        self.store = open_store(store)
        self._owns_store = self.store is not store
        self._lexicon, self._workers = lexicon, workers

    def language(self, replace: bool = False) -> Language:
        """The analyser that `add` would use for a text."""
        manifest = manifest_for(
            self.store.location, self._stored(), self._named, self._lexicon, Origin(), replace, True
        )
        return manifest.installed(manifest.languages.index(self._given_in(manifest)))

    def add(
        self,
        items: Iterable[Item],
        tags: Iterable[str] = (),
        replace: bool = False,
        progress: Progress | None = None,
        force: bool = False,
    ) -> ImportReport:
        """Add sentences or entries: all of them or, on an error, none.

        With `replace`, they take the place of the entries that carry all `tags`. One that would change the store's
        language, or shrink it because much is skipped, needs `force`.
        """
        if isinstance(items, str):
            raise UsageError("pass a list of sentences, not one string")
        return self._import(iter(items), checked_tags(tags), replace, force, progress)

    def add_files(
        self,
        paths: Sequence[str | os.PathLike[str]],
        options: ReadOptions | None = None,
        tags: Iterable[str] = (),
        replace: bool = False,
        progress: Progress | None = None,
        force: bool = False,
    ) -> ImportReport:
        """As `add`. Files that were imported before keep that rank, and so undo no correction, unless forced."""
        paths, tags = [paths] if isinstance(paths, str | os.PathLike) else paths, checked_tags(tags)
        whole = replace and not tags
        manifest = manifest_for(self.store.location, self._stored(), self._named, self._lexicon, Origin(), whole, force)
        languages = list(dict.fromkeys([self._given_in(manifest), *manifest.languages]))
        return self._import(read_for_store(paths, languages, options), tags, replace, force, progress, languages[0])

    def reindex(self, progress: Progress | None = None) -> int:
        """Analyse the store's own text again, with this iikae's dictionary and rules. Returns the number of entries.

        Languages that the indexer names, and the store lacks, become further sides.
        """
        with self.store.contents() as contents:
            stored = contents.manifest
        languages = [*stored.languages, *[stored.side_for(code) or code for code in self._named]]
        return self.store.rebuild(Manifest.of(languages, self._lexicon or stored.lexicon), self._workers, progress)

    def delete(self, ids: Iterable[str] = (), texts: Iterable[str] = (), tags: Iterable[str] = ()) -> int:
        """Delete the entries that carry all `tags` and, if ids or texts (on any side) are given, have one of them."""
        ids, texts = ([values] if isinstance(values, str) else list(values) for values in (ids, texts))
        tags = checked_tags(tags)
        if not (ids or texts or tags):
            raise UsageError("say what to delete: ids, texts or tags")
        return self.store.delete(Selection(ids, texts, tags))

    def editor(self, tags: Iterable[str] = (), by: str = "") -> Editor:
        """For changes to single entries, each of which can be undone."""
        return Editor(self.store, tags, by)

    def entries(self, tags: Iterable[str] = ()) -> Iterator[Entry]:
        with self.store.contents() as contents:
            yield from contents.entries(checked_tags(tags))

    def find(self, text: str, tags: Iterable[str] = (), limit: int = 20) -> list[Found]:
        """The shortest entries that hold the text, in any language and letter case."""
        if not 1 <= limit <= MOST_FOUND:
            raise UsageError(f"the limit must be from 1 to {MOST_FOUND:,}, not {limit}")
        with self.store.read() as snapshot:
            found = snapshot.find(text, checked_tags(tags), limit)
            return [Found.of(id, entry, text, snapshot.sides[0]) for id, entry in found]

    def info(self, tags: Iterable[str] = ()) -> StoreInfo:
        with self.store.contents() as contents:
            return StoreInfo.of(self.store.location, contents, checked_tags(tags))

    def export(self, path: str | os.PathLike[str], format: str | None = None, tags: Iterable[str] = ()) -> int:
        """Write the whole file or none of it, and return the number of entries. "-" is standard output."""
        from iikae.indexer.export import export  # It loads lxml, which every command would otherwise wait for.

        with self.store.contents() as contents:
            return export(contents, checked_tags(tags), os.fspath(path), format)

    def copy(self, destination: StoreLike, replace: bool = False, progress: Progress | None = None) -> int:
        """Make another store of all that this one holds at one moment, under this iikae's rules."""
        with Indexer(destination) as other, self.store.contents() as contents:
            target, manifest = other.store, contents.manifest.renewed()
            if target.location == self.store.location:
                raise UsageError("a store cannot be copied onto itself; to upgrade it in place, run: iikae reindex")
            if (existed := target.exists()) and not replace:
                raise StoreError(f"there is already a store at {target.location}; to replace it, add --replace")
            records = records_of(contents.entries(), manifest, self._workers, progress)
            copied = target.write(manifest, records, EVERYTHING, contents.history().imports).added
            with closing(self.store.hits()) as hits, closing(target.hits()) as copies:
                newest = next(copies.read(()), {}).get("@timestamp", "") if existed else ""
                for some in batched(takewhile(lambda hit: hit["@timestamp"] > newest, hits.read(())), BATCH_SIZE):
                    copies.write(some)
        return copied

    def close(self) -> None:
        if self._owns_store:
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _import(
        self,
        items: Iterator[Item],
        tags: Tags,
        replace: bool,
        force: bool,
        progress: Progress | None,
        read_in: str = "",
    ) -> ImportReport:
        """`read_in` is the language that files were read in; it is empty for items that came from no files."""
        stored, whole = self._stored(), replace and not tags
        first = list(islice(items, 1))
        origin = Origin.of(next(iter(first), None))
        manifest = manifest_for(self.store.location, stored, self._named, self._lexicon, origin, whole, force)
        with closing(Incoming()) as incoming:
            incoming.take(chain(first, items), read_in or self._given_in(manifest), manifest.languages, tags)
            report, history = incoming.report, History(0, {})
            if stored:
                with self.store.contents() as contents:
                    history = history if whole else contents.history()
                    if replace and report.skipped and not force:
                        check_replacement(incoming, contents.census(tags).entries)
                if not whole and manifest.languages != stored.languages:
                    self.store.rebuild(manifest, self._workers)
            rank, imports = ranked(history, incoming, origin, force) if read_in else (history.next_rank, None)
            report.outranked = rank < history.next_rank - 1
            entries = incoming.entries(rank)
            if report.outranked and not replace:
                entries = self._uncorrected(entries, tags, report)
            if incoming.is_export and stored and not (whole or force):
                entries = self._as_stored(entries)
            records = _analysable(records_of(entries, manifest, self._workers, progress), report)
            replacing = Selection(tags=tags) if replace else None
            report.added, report.removed = self.store.write(manifest, records, replacing, imports)
        report.present += incoming.units - incoming.distinct - report.added
        return report

    def _uncorrected(self, entries: Iterable[Entry], tags: Tags, report: ImportReport) -> Iterator[Entry]:
        """Without those that an edit has replaced since these files were first imported. They count as present."""
        replaced = {id for entry in self.entries(tags) if entry.provenance for id in replaced_ids(entry)}
        for entry in entries:
            if replaced and entry.id in replaced:
                report.present += 1
            else:
                yield entry

    def _as_stored(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Those that the store has keep their ranks, so that importing its own export changes nothing."""
        for batch in batched(entries, BATCH_SIZE):
            ids = [entry.id for entry in batch]
            with self.store.read() as snapshot:
                present = snapshot.with_ids(ids, ())
            yield from map(present.get, ids, batch)

    def _stored(self) -> Manifest | None:
        if not self.store.exists():
            return None
        with self.store.contents() as contents:
            return contents.manifest

    def _given_in(self, manifest: Manifest) -> str:
        return (manifest.side_for(self._named[0]) if self._named else None) or manifest.language


def _analysable(batches: Iterable[list[Record]], report: ImportReport) -> Iterator[list[Record]]:
    """Fails before the write commits if there are none, so that importing nothing never empties a store."""
    for batch in batches:
        kept = []
        for record in batch:
            if refusal := record.analyses[0].refusal:
                report.skip(Skipped(record.entry.source, record.entry.line, refusal))
            else:
                kept.append(record)
        report.present += len(kept)
        if kept:
            yield kept
    if not report.present:
        raise CorpusError(f"nothing to import ({report.skipped:,} skipped{report.first_skip()})")
