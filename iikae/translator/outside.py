"""What engines outside this process share: retries, and telling one failed sentence from a failed engine."""

import os
import time
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from iikae.errors import EngineError, UsageError
from iikae.parallel import batched
from iikae.translator.engine import Engine, Output, Task, failure
from iikae.translator.engine_options import EngineOptions

RETRIES = 3
RATE_LIMIT_RETRIES = 8  # Their pauses add up to over a minute, the usual window of a limit.
FIRST_WAIT = 0.25
_PROBES = {"ja": "はい。"}


class Fault(Exception):
    """A request failed, through the fault of one of its sentences or of the engine."""

    def __init__(self, message: str, *, status: int = 0, passing: bool = False, wait: float = 0.0) -> None:
        super().__init__(message)
        self.status = status  # HTTP's, if there was one.
        self.passing = passing  # The same request may work after a pause.
        self.wait = wait  # The pause that the engine asked for.


class BadReply(Fault):
    """The engine is up, but gives no whole translation for each of these sentences."""


class OutsideEngine(Engine):
    request_size: int
    parallel_requests = 1

    def __init__(self, options: EngineOptions) -> None:
        self._timeout, self._patience = options.timeout, options.patience
        self._known_good: str | None = None  # A sentence that it has answered.

    @abstractmethod
    def _request(self, texts: Sequence[str], task: Task, context: str) -> list[str | None]:
        """A reply for each text. Raises Fault, or EngineError where no other request could do better."""

    def translate(self, texts: Sequence[str], task: Task, contexts: Sequence[str] | None = None) -> list[Output]:
        places = defaultdict(list)
        for at, (text, context) in enumerate(zip(texts, contexts or texts, strict=True)):
            places["" if context.strip() == text.strip() else context].append(at)
        requests = [(own, context) for context, alike in places.items() for own in batched(alike, self.request_size)]

        def answer(places: list[int], context: str) -> dict[int, Output]:
            return dict(zip(places, self._isolating([texts[at] for at in places], task, context), strict=True))

        if self.parallel_requests == 1:
            answers = [answer(*request) for request in requests]
        else:
            pool = ThreadPoolExecutor(self.parallel_requests)
            try:
                answers = list(pool.map(lambda request: answer(*request), requests))
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
        outputs = {at: output for answered in answers for at, output in answered.items()}
        return [outputs[at] for at in range(len(texts))]

    def _isolating(self, texts: Sequence[str], task: Task, context: str) -> list[Output]:
        """Halve a request that fails until the sentences at fault stand alone."""
        try:
            replies = self._retrying(texts, task, context)
        except Fault as fault:
            if not isinstance(fault, BadReply):
                self._check_alive(task)
            if len(texts) == 1:
                return [failure(f"{self.name} {fault}")]
            half = len(texts) // 2
            return self._isolating(texts[:half], task, context) + self._isolating(texts[half:], task, context)
        self._known_good = min(texts, key=len)
        return [
            Output(reply.strip()) if reply and reply.strip() else Output(None, note=f"{self.name} gave no translation")
            for reply in replies
        ]

    def _retrying(self, texts: Sequence[str], task: Task, context: str) -> list[str | None]:
        attempts, waited = count(), 0.0
        while True:
            try:
                return self._request(texts, task, context)
            except Fault as fault:
                attempt = next(attempts)
                pause = max(fault.wait, FIRST_WAIT * 2**attempt)
                waited += pause
                retries = RATE_LIMIT_RETRIES if fault.status == 429 else RETRIES
                if not fault.passing or attempt >= retries or waited > self._patience:
                    raise
                time.sleep(pause)

    def _check_alive(self, task: Task) -> None:
        """An engine that cannot answer what it answered before, or even "Yes.", is down."""
        try:
            self._retrying([self._known_good or _PROBES.get(task.source or "", "Yes.")], task, "")
        except BadReply:
            pass
        except Fault as fault:
            raise EngineError(f"{self.name} {fault}") from None


class KeyedEngine(OutsideEngine):
    """One behind a key, which is read from the environment and never printed."""

    key_variable: str
    multilingual = True

    def __init__(self, options: EngineOptions) -> None:
        super().__init__(options)
        self._key = os.environ.get(self.key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError(f"{self.key_variable} holds a character that cannot be part of a key")
        self._secrets = [self._key]

    def _target(self, task: Task) -> str:
        if task.target is None:
            raise UsageError(f"{self.name} needs to know the target language; give --to")
        return task.target

    def _text(self, reply: object) -> str:
        if not isinstance(reply, str) or not reply.strip():
            raise BadReply("sent an empty translation")
        if len(self._key) >= 12 and self._key in reply:  # Local servers take dummy keys such as "none".
            raise BadReply("sent the key back in place of a translation")
        return reply.encode(errors="replace").decode()

    def _printable(self, message: str) -> str:
        """Servers quote a wrong key in their errors."""
        for secret in filter(None, self._secrets):
            message = message.replace(secret, "[hidden]")
        return " ".join("".join(c if c.isprintable() else " " for c in message[:300]).split())
