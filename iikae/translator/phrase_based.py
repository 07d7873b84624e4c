"""A model from `iikae smt train` as an engine."""

from collections.abc import Sequence
from pathlib import Path

from iikae.smt.loading import load_model
from iikae.translator.engine import Engine, Output, Task


class PhraseEngine(Engine):
    batch_size = 64

    def __init__(self, folder: str) -> None:
        self.name = f"smt:{folder}"
        self._folder = Path(folder)
        self._model = load_model(self._folder)

    def source_language(self) -> str | None:
        return self._model.source_language

    def target_languages(self) -> list[str]:
        return [self._model.target_language] if self._model.target_language else []

    def fingerprint(self) -> str:
        files = self._folder.iterdir() if self._folder.is_dir() else [self._folder]
        return repr((self._folder.resolve(), max(file.stat().st_mtime_ns for file in files)))

    def translate(self, texts: Sequence[str], task: Task, contexts: Sequence[str] | None = None) -> list[Output]:
        results = self._model.translate(list(texts))
        return [
            Output(result.text, result.confidence, unknown=tuple(result.unknown))
            if result.text
            else Output(None, result.confidence, "the model found no translation")
            for result in results
        ]
