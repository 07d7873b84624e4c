"""Entries to records: every side's text with its terms, its meaning and its keys."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial

from iikae.entries import Entry
from iikae.language import Language
from iikae.language.wordings import wordings_of
from iikae.parallel import batched, ordered_map
from iikae.stores.base import Analysis, Progress, Record, recall_key
from iikae.stores.manifest import Manifest

BATCH_SIZE = 1000


def records_of(
    entries: Iterable[Entry], manifest: Manifest, workers: int | None = 1, progress: Progress | None = None
) -> Iterator[list[Record]]:
    """One record for each entry, in batches."""
    codes = manifest.languages
    # Only the texts go to the workers, since pickling entries would cost more than it saves.
    waiting: deque[list[tuple[Entry, list[tuple[int, str]]]]] = deque()

    def texts() -> Iterator[list[tuple[int, str]]]:
        for batch in batched(entries, BATCH_SIZE):
            waiting.append([(entry, side_texts(entry, codes)) for entry in batch])
            yield list({each: None for _, own in waiting[-1] for each in own})

    languages = [manifest.installed(side) for side in range(len(codes))]
    for analyses in ordered_map(partial(_analyze, languages), texts(), workers):
        found = {analysis[:2]: analysis for analysis in analyses}
        records = [Record(entry.id, entry, [found[each] for each in own]) for entry, own in waiting.popleft()]
        if progress:
            progress(len(records))
        yield records


def side_texts(entry: Entry, codes: tuple[str, ...]) -> list[tuple[int, str]]:
    """The side and text of everything by which an entry is found, its own text first."""
    own = codes.index(entry.language) if entry.language else 0
    texts = [(own, entry.text)]
    for side in range(own + 1, len(codes)):
        texts += [(side, text) for text in entry.texts_in(codes[side], codes[0])]
    return texts


def _analyze(languages: list[Language], texts: list[tuple[int, str]]) -> list[Analysis]:
    analyses = []
    for side, language in enumerate(languages):
        # Step by step for the whole batch, since each step's data then stays in the processor's cache.
        sentences, refusals = language.analyze_all([text for its_side, text in texts if its_side == side])
        keys = [recall_key(sentence.meaning) for sentence in sentences.values()]
        analyses += [
            Analysis(side, text, key, " ".join(each.terms), "\t".join(each.meaning), wordings_of(each, language))
            for key, (text, each) in zip(keys, sentences.items(), strict=True)
        ]
        analyses += [Analysis(side, text, 0, "", "\t\t", (), reason) for text, reason in refusals.items()]
    return analyses
