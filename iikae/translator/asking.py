"""Asks an engine about each text once, and says how good each answer is."""

from collections.abc import Sequence

from iikae.errors import UsageError
from iikae.parallel import batched
from iikae.translator.engine import Engine, Output, Task, failure
from iikae.translator.hardness import Hardness
from iikae.translator.results import NOT_ASKED, Route, Translated


class Asker:
    """For one stream of inputs. Once the engine is down, it is not asked again, and `outage` says why."""

    def __init__(self, engine: Engine, task: Task, hardness: Hardness) -> None:
        self.outage: Exception | None = None
        self._engine, self._task, self._hardness = engine, task, hardness
        self._outputs: dict[tuple[str, str], Output] = {}

    def forget(self) -> None:
        self._outputs.clear()

    def translate(self, requests: Sequence[tuple[str, str, Route, str]]) -> list[Translated]:
        """Each request is a piece, the wording to send for it, that wording's route, and the whole input."""
        uses_context = self._engine.uses_context
        keys = [(source, whole if uses_context and text != whole else source) for text, source, _, whole in requests]
        for batch in batched([key for key in dict.fromkeys(keys) if key not in self._outputs], self._engine.batch_size):
            self._outputs.update(zip(batch, self._ask(batch), strict=True))
        return [
            self._judged(text, source, route, self._outputs[key])
            for (text, source, route, _), key in zip(requests, keys, strict=True)
        ]

    def _ask(self, batch: list[tuple[str, str]]) -> list[Output]:
        if not self.outage:
            try:
                return self._engine.ask([text for text, _ in batch], self._task, [whole for _, whole in batch])
            except UsageError:
                raise
            except Exception as error:  # A user's function raises whatever its client does.
                self.outage = error
        return [failure(str(self.outage) or type(self.outage).__name__)] * len(batch)

    def _judged(self, text: str, source: str, route: Route, output: Output) -> Translated:
        flaws = self._hardness.flaws(source, output, self._task)
        why = self._hardness.why(source, output, flaws, self._engine.hard_below)
        done = {"substitute": "translated the substitute", "tidied": "translated the tidied input"}.get(route, "easy")
        return Translated(
            text,
            source,
            output.text,
            hard=bool(why),
            confidence=output.confidence,
            reason=f"hard: {why}" if why else done + (output.note and f": {output.note}"),
            route=route,
            original=output if route == "direct" else NOT_ASKED,
            failed=output.failed,
            flaws=flaws,
        )
