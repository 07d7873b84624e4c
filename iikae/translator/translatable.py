"""Keep only the sentences that an engine translates well."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Self

from iikae.entries import Entry, Skipped, text_id
from iikae.errors import CorpusError
from iikae.parallel import batched
from iikae.translator.pre_editor import PreEditor

_EASY, _HARD = "+", "-"


class TranslatableFilter:
    """Turns each hard entry of a stream into a Skipped.

    A store is written whole or not at all, so the verdicts go to a journal as they are made, and a run that was
    interrupted asks the engine only about the rest. Leaving the `with` block without an error removes the journal.
    """

    def __init__(self, translator: PreEditor, journal_folder: Path | None = None) -> None:
        self._translator = translator
        settings = (translator.engine and translator.engine.fingerprint(), translator.task, translator.hardness)
        self.journal = (journal_folder or _cache_folder()) / f"translatable-{text_id(repr(settings))}.txt"
        self._verdicts: dict[str, str] = {}
        self.kept = self.hard = self.failed = 0
        if self.journal.exists():
            lines = self.journal.read_text("ascii", "replace").split()
            self._verdicts = {line[:-1]: line[-1] for line in lines if line[-1] in (_EASY, _HARD)}
        self.resumed = len(self._verdicts)

    def __call__(
        self, items: Iterable[Entry | Skipped], progress: Callable[[int], object] | None = None
    ) -> Iterator[Entry | Skipped]:
        for batch in batched(items, self._translator.batch_size):
            reasons = self._judge([item.text for item in batch if isinstance(item, Entry)])
            for item in batch:
                yield item if isinstance(item, Skipped) else self._sorted(item, reasons)
            if progress:
                progress(len(batch))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *details: object) -> None:
        # After failures the journal stays, so that running again asks only about those sentences.
        if error_type is None and not self.failed:
            self.journal.unlink(missing_ok=True)

    def _judge(self, texts: list[str]) -> dict[str, str]:
        results = self._translator.translate_batch([text for text in texts if text_id(text) not in self._verdicts])
        verdicts = {
            text_id(result.input): _HARD if result.hard or result.translation is None else _EASY
            for result in results
            if not result.failed
        }
        self._verdicts.update(verdicts)
        if verdicts:
            self._record(verdicts)
        return {result.input: result.reason for result in results}

    def _record(self, verdicts: dict[str, str]) -> None:
        try:
            self.journal.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.journal.open("a", encoding="ascii") as journal:
                # The line break comes first, so that a line cut short by a crash spoils no other.
                journal.write("".join(f"\n{key}{verdict}" for key, verdict in verdicts.items()))
        except OSError as error:
            raise CorpusError(f"cannot write {self.journal}: {error.strerror}; set XDG_CACHE_HOME") from error

    def _sorted(self, entry: Entry, reasons: dict[str, str]) -> Entry | Skipped:
        verdict = self._verdicts.get(text_id(entry.text))
        if verdict == _EASY:
            self.kept += 1
            return entry
        if verdict == _HARD:
            self.hard += 1
        else:
            self.failed += 1
        return Skipped(entry.source, entry.line, reasons.get(entry.text, "hard to translate"))


def _cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "iikae"
