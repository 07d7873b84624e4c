"""Builds and looks after a store."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, Self

from iikae.entries import Entry, Skipped, checked_tags
from iikae.errors import CorpusError, SentenceError, StoreError, UsageError
from iikae.indexer.readers import ReadOptions, read_corpus
from iikae.language import DEFAULT_LANGUAGE, Language, Lexicon, load_language
from iikae.language.base import check_characters
from iikae.parallel import batched, ordered_map
from iikae.stores import StoreLike, open_store
from iikae.stores.base import Candidate, Manifest, Record, recall_key

Item = str | Entry | Skipped
Progress = Callable[[int], object]

_BATCH_SIZE = 1000
_MAX_EXAMPLES = 1000


@dataclass
class ImportReport:
    added: int = 0
    present: int = 0  # Already in the store, or earlier in the same import.
    skipped: int = 0
    examples: list[Skipped] = field(default_factory=list)  # The first thousand of those skipped.

    def skip(self, unit: Skipped) -> None:
        self.skipped += 1
        if len(self.examples) < _MAX_EXAMPLES:
            self.examples.append(unit)

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "examples": [example._asdict() for example in self.examples]}


@dataclass(frozen=True)
class StoreInfo:
    store: str
    sentences: int
    entries: int
    language: str
    target_languages: list[str]
    format: int
    dictionary: str
    rules: str
    synonym_groups: int
    protected_terms: int
    user_dictionary: bool
    tags: dict[str, int]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class Indexer:
    """Writes to a store. `lang` and `lexicon` default to the store's own; `workers`, to one process for each core."""

    def __init__(
        self, store: StoreLike, lang: str | None = None, lexicon: Lexicon | None = None, workers: int | None = None
    ) -> None:
        self.store = open_store(store)
        self._owns_store = self.store is not store
        self._lang, self._lexicon, self._workers = lang and lang.lower(), lexicon, workers

    def language(self, replace: bool = False) -> Language:
        """The analyser that `add` would use."""
        if not self.store.exists():
            return load_language(self._lang or DEFAULT_LANGUAGE, self._lexicon or Lexicon())
        with self.store.read() as snapshot:
            manifest = snapshot.manifest
        code, location = self._lang or manifest.language, self.store.location
        wanted = load_language(code, self._lexicon or (manifest.lexicon if code == manifest.language else Lexicon()))
        if replace:
            return wanted
        if code != manifest.language:
            raise StoreError(
                f"{location} holds {manifest.language} sentences, not {code}; use another store for {code}"
            )
        if wanted.lexicon != manifest.lexicon:
            raise StoreError(f"{location} was built with other synonyms or terms; change them with: iikae reindex")
        return manifest.load_language(location)

    def add(
        self, items: Iterable[Item], tags: Iterable[str] = (), replace: bool = False, progress: Progress | None = None
    ) -> ImportReport:
        """Add sentences or entries: all of them or, on an error, none. With `replace`, in place of the corpus."""
        if isinstance(items, str):
            raise UsageError("pass a list of sentences, not one string")
        language, report = self.language(replace), ImportReport()
        batches = self._analyzed(items, language, checked_tags(tags), report, progress)
        report.added = self.store.write(Manifest.of(language), _at_least_one(batches, report), replace=replace)
        report.present -= report.added
        return report

    def add_files(
        self,
        paths: Sequence[str | os.PathLike[str]],
        options: ReadOptions | None = None,
        tags: Iterable[str] = (),
        replace: bool = False,
        progress: Progress | None = None,
    ) -> ImportReport:
        names = [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]
        items = read_corpus(names, self.language(replace).code, options or ReadOptions())
        return self.add(items, tags, replace, progress)

    def reindex(self, progress: Progress | None = None) -> int:
        """Analyse the store's own text again, with this iikae's dictionary and rules. Returns the number of entries."""
        language, report = self.language(replace=True), ImportReport()

        def analyze(entries: Iterator[Entry]) -> Iterator[list[Record]]:
            for batch in self._analyzed(entries, language, (), report, progress):
                if report.skipped:
                    raise StoreError(
                        f"a stored sentence cannot be analysed ({report.examples[0].reason}); nothing changed"
                    )
                yield batch

        return self.store.rebuild(Manifest.of(language), analyze)

    def delete(self, ids: Iterable[str] = (), texts: Iterable[str] = (), tags: Iterable[str] = ()) -> int:
        """Delete the entries that carry all `tags` and, if ids or texts are given, have one of them."""
        ids, texts = ([values] if isinstance(values, str) else list(values) for values in (ids, texts))
        tags = checked_tags(tags)
        if not (ids or texts or tags):
            raise UsageError("say what to delete: ids, texts or tags")
        return self.store.delete(ids=ids, texts=texts, tags=tags)

    def entries(self, tags: Iterable[str] = ()) -> Iterator[Entry]:
        with self.store.read() as snapshot:
            yield from snapshot.scan(checked_tags(tags))

    def info(self) -> StoreInfo:
        with self.store.read() as snapshot:
            manifest, census, lexicon = snapshot.manifest, snapshot.census(), snapshot.manifest.lexicon
            return StoreInfo(
                self.store.location,
                census.sentences,
                census.entries,
                manifest.language,
                snapshot.target_languages(),
                manifest.format,
                manifest.dictionary,
                manifest.rules,
                len(lexicon.synonyms),
                len(lexicon.protected),
                bool(lexicon.user_dictionary),
                census.tags,
            )

    def close(self) -> None:
        if self._owns_store:
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _analyzed(
        self,
        items: Iterable[Item],
        language: Language,
        tags: tuple[str, ...],
        report: ImportReport,
        progress: Progress | None,
    ) -> Iterator[list[Record]]:
        # Only plain strings go to the workers and back, since pickling entries would cost more than it saves.
        waiting: deque[list[Entry | Skipped]] = deque()

        def texts() -> Iterator[list[str]]:
            for batch in batched(items, _BATCH_SIZE):
                waiting.append([_checked(item, tags) for item in batch])
                yield [item.text for item in waiting[-1] if isinstance(item, Entry)]

        for analyses in map(iter, ordered_map(partial(_analyze, language), texts(), self._workers)):
            batch, records = waiting.popleft(), []
            for item in batch:
                if isinstance(item, Skipped):
                    report.skip(item)
                elif isinstance(analysis := next(analyses), str):
                    report.skip(Skipped(item.source, item.line, analysis))
                else:
                    records.append(Record(item.id, *analysis, item))
            report.present += len(records)
            if progress:
                progress(len(batch))
            yield records


def _at_least_one(batches: Iterable[list[Record]], report: ImportReport) -> Iterator[list[Record]]:
    """Fail before the write commits, so that importing nothing never empties a store."""
    yield from filter(None, batches)
    if not report.present:
        first = "".join(f"; the first, {source}:{line}: {reason}" for source, line, reason in report.examples[:1])
        raise CorpusError(f"nothing to import ({report.skipped:,} skipped{first})")


def _checked(item: Item, tags: tuple[str, ...]) -> Entry | Skipped:
    if isinstance(item, Skipped):
        return item
    entry = Entry(item.strip()) if isinstance(item, str) else item
    try:
        if tags or entry.tags:
            entry = entry._replace(tags=checked_tags([*tags, *entry.tags]) if entry.tags else tags)
        if not entry.text or entry.text.isspace():
            raise SentenceError("the text is empty")
        for text, code in entry.translations:
            check_characters(f"{code} {text}")
    except (SentenceError, UsageError) as error:
        return Skipped(entry.source, entry.line, str(error))
    return entry


def _analyze(language: Language, texts: list[str]) -> list[tuple[int, str, str] | str]:
    """Each text's key, terms and meaning, or else why it has none."""
    # Step by step for the whole batch, since each step's data then stays in the processor's cache.
    sentences, refusals = language.analyze_all(texts)
    keys = [recall_key(sentence.meaning) for sentence in sentences.values()]
    analyses = {each.text: (key, *Candidate.of(each)[1:]) for key, each in zip(keys, sentences.values(), strict=True)}
    return [analyses.get(text) or refusals[text] for text in texts]
