"""Fills a document from a store, and the rest from an engine, and reports how much of it the store knew."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from iikae.documents import report as bands
from iikae.documents.base import Languages, Segment
from iikae.documents.files import open_document
from iikae.documents.inline import Fill
from iikae.documents.report import Report, fuzzy_band
from iikae.entries import checked_tags, unknown_tags
from iikae.errors import CorpusError, EngineError, UsageError
from iikae.indexer.drafts import whole_file
from iikae.language.codes import covers, normalise
from iikae.language.placeholders import PLACEHOLDER
from iikae.parallel import batched
from iikae.retriever import Retriever, Settings
from iikae.stores import StoreLike, open_store
from iikae.stores.base import Store
from iikae.translator import Engine, Hardness, PreEditor, Translated
from iikae.translator.specs import EngineLike, open_engine
from iikae.translator.targets import task_for

PathLike = str | os.PathLike[str]
_Key = tuple[str, str]  # A text and its context.

_BATCH_SIZE = 500
_NEAREST = 5  # Stored sentences among which a segment's fuzzy match is sought.


def pretranslate(
    path: PathLike,
    output: PathLike | None = None,
    store: StoreLike | None = None,
    engine: EngineLike | None = None,
    *,
    to: str | None = None,
    lang: str | None = None,
    tags: Iterable[str] = (),
    hardness: Hardness | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
) -> Report:
    """With no `output` it only reports, and asks no engine. `overwrite` lets the output be the input."""
    if store is None and (engine is None or output is None):
        raise UsageError("give --store, or else --engine and --output")
    if output is not None:
        _check_output(Path(path), Path(output), overwrite)
    document, content = open_document(os.fspath(path), encoding)
    source, target = lang or document.languages[0], document.languages[1]
    if to and target and not covers(normalise(to), target):
        raise UsageError(f"{path} is translated into {target}, not into {to}")
    with ExitStack() as stack:
        opened_store = None if store is None else open_store(store)
        opened_engine = None if engine is None or output is None else open_engine(engine)
        for made, given in ((opened_store, store), (opened_engine, engine)):
            if made is not None and made is not given:
                stack.callback(made.close)
        filler = _Filler(opened_store, opened_engine, checked_tags(tags), hardness, (source, to or target))
        segments = document.segments(filler.target)
        fills = filler.fill(segments)
    if output is not None:
        _write(Path(output), document.filled(fills, filler.target) if any(fills) else content)
    return filler.report


def _check_output(path: Path, output: Path, overwrite: bool) -> None:
    if output.exists() and path.exists() and output.samefile(path) and not overwrite:
        raise UsageError(f"{output} is the input; name another --output, or give --overwrite")
    if output.suffix.lower() in (".gz", ".zip", ".mqxlz"):
        raise UsageError(f"the output is not packed, so its name cannot end in {output.suffix}")
    # Found out now, before an engine has been paid.
    if output.is_dir() or not output.resolve().parent.is_dir():
        raise CorpusError(f"cannot write {output}: it is a folder, or its folder does not exist")


def _write(output: Path, content: bytes) -> None:
    try:
        with whole_file(output.resolve()) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise CorpusError(f"cannot write {output}: {error.strerror or error}") from error


class _Filler:
    """The store goes first and alone, so that the report is the same with any engine or none."""

    def __init__(
        self,
        store: Store | None,
        engine: Engine | None,
        tags: tuple[str, ...],
        hardness: Hardness | None,
        languages: Languages,
    ) -> None:
        self._engine, self._tags, self._hardness = engine, tags, hardness
        self._store, self._stored_targets = store, list[str]()
        source, target = languages
        if store is not None:
            with store.read() as snapshot:
                source = source or snapshot.sides[0]
                if next(snapshot.scan(), None) is None:
                    self._store = None
        if self._store is not None:
            with self._store.read(source) as snapshot:
                if tags and not snapshot.has_tags(tags):
                    raise UsageError(unknown_tags(tags))
                self._stored_targets = snapshot.target_languages(tags)
        task = task_for(engine, source, target, tags, self._stored_targets)
        self._source, self.target = task.source, task.target
        self.report = Report.for_language(task.source or "en")

    def fill(self, segments: Sequence[Segment]) -> list[Fill | None]:
        fills: dict[int, Fill | None] = {}
        by_target: dict[str | None, dict[int, Segment]] = defaultdict(dict)  # XLIFF may hold several.
        for index, segment in enumerate(segments):
            if segment.kept:
                self.report.count(bands.KEPT, segment.inline.text)
            elif any(map(str.isalpha, PLACEHOLDER.sub("", segment.inline.text))):  # Not a bare number or code.
                by_target[segment.target or self.target][index] = segment
        for target, wanted in by_target.items():
            fills |= zip(wanted, self._fills(list(wanted.values()), target), strict=True)
        for index, fill in sorted(fills.items()):
            if fill and fill.finished:
                self.report.finished += 1
            else:
                (self.report.review if fill else self.report.unfilled).append(segments[index].line)
        return [fills.get(index) for index in range(len(segments))]

    def _fills(self, segments: list[Segment], target: str | None) -> list[Fill | None]:
        keys = [(segment.inline.text, segment.context) for segment in segments]
        phrases = [(phrase, "") for segment in segments for phrase in segment.inline.phrases if phrase]
        store = self._store
        if store and target and not any(covers(target, code) for code in self._stored_targets):
            store = None
            self.report.warnings.append(f"the store has no translations into {target}")
        found = self._translated(None, keys + phrases, target) if store else {}
        unmatched = list(dict.fromkeys(key[0] for key in keys if key not in found))
        self._count(keys, found, self._fuzzy_bands(store, unmatched, target) if store else {})
        if self._engine:
            found |= self._translated(self._engine, [key for key in keys + phrases if key not in found], target)
        known = {text: found[text, context].translation or "" for text, context in phrases if (text, context) in found}
        return [self._fill(segment, found.get(key), known) for segment, key in zip(segments, keys, strict=True)]

    def _fill(self, segment: Segment, result: Translated | None, phrases: dict[str, str]) -> Fill | None:
        if result is None:
            return None
        if result.flaws:
            self.report.warnings.append(f"line {segment.line}: hard: {', '.join(result.flaws)}")
        is_sure = result.identical and segment.can_finish and self._has_sense(result, segment.sense)
        return segment.inline.fill(result.translation or "", is_sure, phrases)

    def _has_sense(self, result: Translated, sense: str) -> bool:
        """Not where the store has the translation only for another sense, such as "Close" of a distance."""
        if not (sense and self._store):
            return True
        with self._store.read(self._source) as snapshot:
            stored = snapshot.entries_of([result.source], self._tags, sense).get(result.source, [])
        holders = [entry for _, entry in stored if result.translation in dict(entry.translations)]
        return any(entry.context in ("", sense) for entry in holders)

    def _translated(self, engine: Engine | None, keys: list[_Key], target: str | None) -> dict[_Key, Translated]:
        """Those that got a translation. What an engine did before it went down is kept."""
        found = {}
        editor = PreEditor(engine, self._store, to=target, lang=self._source, tags=self._tags, hardness=self._hardness)
        for batch in batched(dict.fromkeys(keys), engine.batch_size if engine else _BATCH_SIZE):
            try:
                results = editor.translate_batch([text for text, _ in batch], [context for _, context in batch])
            except EngineError as error:
                self.report.engine_fault = str(error)
                break
            for key, result in zip(batch, results, strict=True):
                if result.translation:
                    found[key] = result
                elif result.failed:
                    self.report.engine_fault = result.reason
        return found

    def _count(self, keys: list[_Key], found: dict[_Key, Translated], fuzzy: dict[str, str]) -> None:
        seen = set()
        for text, context in keys:
            result = found.get((text, context))
            if result and result.identical:
                band = bands.SAME_TEXT
            elif text in seen:
                band = bands.REPEATED
            elif result:
                band = bands.SAYS_THE_SAME if result.route == "stored" else bands.ADAPTED
            else:
                band = fuzzy.get(text, bands.NO_MATCH)
            seen.add(text)
            self.report.count(band, text)

    def _fuzzy_bands(self, store: Store, texts: list[str], target: str | None) -> dict[str, str]:
        retriever = Retriever(store, Settings(search="open", slots=False), self._tags, self._source)
        fuzzy = {}
        for result in retriever.retrieve_many(texts, _NEAREST):
            usable = [
                match.text
                for match in result.matches
                if any(target is None or covers(code or "", target) for _, code in match.translations)
            ]
            fuzzy[result.input] = fuzzy_band(result.input, usable)
        return fuzzy
