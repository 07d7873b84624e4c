"""What engines outside this process share: retries, and telling one failed sentence from a failed engine."""

import time
from abc import abstractmethod
from collections.abc import Sequence

from iikae.errors import EngineError
from iikae.translator.engine import Engine, Output, Task, failure

RETRIES = 3
FIRST_WAIT = 0.25
LONGEST_WAIT = 60.0
_PROBES = {"ja": "はい。"}


class Fault(Exception):
    """A request failed, through the fault of one of its sentences or of the engine."""

    def __init__(self, message: str, *, passing: bool = False, wait: float = 0.0) -> None:
        super().__init__(message)
        self.passing = passing  # The same request may work after a pause.
        self.wait = wait  # The pause that the engine asked for.


class BadReply(Fault):
    """The engine answered, but not with one whole translation for each sentence."""


class OutsideEngine(Engine):
    request_size: int
    _known_good: str | None = None  # A sentence that it has answered.

    @abstractmethod
    def _request(self, texts: Sequence[str], task: Task) -> list[str | None]:
        """A reply for each text. Raises Fault, or EngineError where no other request could do better."""

    def translate(self, texts: Sequence[str], task: Task, contexts: Sequence[str] | None = None) -> list[Output]:
        starts = range(0, len(texts), self.request_size)
        return [output for at in starts for output in self._isolating(texts[at : at + self.request_size], task)]

    def _isolating(self, texts: Sequence[str], task: Task) -> list[Output]:
        """Halve a request that fails until the sentences at fault stand alone."""
        try:
            replies = self._retrying(texts, task)
        except Fault as fault:
            if not isinstance(fault, BadReply):
                self._check_alive(task)
            if len(texts) == 1:
                return [failure(f"{self.name} {fault}")]
            half = len(texts) // 2
            return self._isolating(texts[:half], task) + self._isolating(texts[half:], task)
        self._known_good = min(texts, key=len)
        return [
            Output(reply.strip()) if reply and reply.strip() else Output(None, note=f"{self.name} gave no translation")
            for reply in replies
        ]

    def _retrying(self, texts: Sequence[str], task: Task) -> list[str | None]:
        for attempt in range(RETRIES):
            try:
                return self._request(texts, task)
            except Fault as fault:
                if not fault.passing or fault.wait > LONGEST_WAIT:
                    raise
                time.sleep(max(fault.wait, FIRST_WAIT * 2**attempt))
        return self._request(texts, task)

    def _check_alive(self, task: Task) -> None:
        """An engine that cannot answer what it answered before, or even "Yes.", is down."""
        try:
            self._retrying([self._known_good or _PROBES.get(task.source or "", "Yes.")], task)
        except BadReply:
            pass
        except Fault as fault:
            raise EngineError(f"{self.name} {fault}") from None
