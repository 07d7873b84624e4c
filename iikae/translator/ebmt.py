"""Example-based translation (after Sumita 2001): a store's `stored` and `adapted` routes as an engine."""

from collections.abc import Sequence

from iikae.errors import UsageError
from iikae.retriever import Retriever
from iikae.stores import StoreLike, open_store
from iikae.translator.engine import Engine, Output, Task
from iikae.translator.memory import Memory
from iikae.translator.routes import Router


class ExampleEngine(Engine):
    """It gives a translation only where that is certain."""

    batch_size = 500
    hard_below = 0.85
    multilingual = True

    def __init__(self, store: StoreLike) -> None:
        self._store = open_store(store)
        self._owns_store = self._store is not store
        self.name = f"ebmt:{self._store.location}"
        self._last: tuple[Task, Memory] | None = None  # It keeps what it has read about words.

    def source_language(self) -> str | None:
        first, *others = self._sides()
        return None if others else first

    def target_languages(self) -> list[str]:
        return self.targets_within(())

    def targets_within(self, tags: tuple[str, ...]) -> list[str]:
        return sorted({target for _, target in self._pairs(tags)})

    def language_pairs(self) -> list[tuple[str, str]]:
        return self._pairs(())

    def fingerprint(self) -> str:
        with self._store.read() as snapshot:
            return repr((self.name, snapshot.version))

    def translate(self, texts: Sequence[str], task: Task, contexts: Sequence[str] | None = None) -> list[Output]:
        results = Router(self._memory(task).recall(texts), None).translate(texts)
        return [Output(result.translation, result.confidence, result.reason) for result in results]

    def close(self) -> None:
        if self._owns_store:
            self._store.close()

    def _memory(self, task: Task) -> Memory:
        last = self._last
        if last is None or last[0] != task:
            if task.target and not task.tags and not self.target_languages():
                raise UsageError(
                    f"{self._store.location} has no translations marked as {task.target}; "
                    "leave out --to, or index its pairs with --target-lang"
                )
            last = self._last = task, Memory(Retriever(self._store, "safe", task.tags, task.source), task)
        return last[1]

    def _sides(self) -> tuple[str, ...]:
        with self._store.read() as snapshot:
            return snapshot.sides

    def _pairs(self, tags: tuple[str, ...]) -> list[tuple[str, str]]:
        pairs = []
        for side in self._sides():
            with self._store.read(side) as snapshot:
                pairs += [(side, target) for target in snapshot.target_languages(tags)]
        return pairs
