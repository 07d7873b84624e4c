"""A LibreTranslate server."""

import logging
import re
import threading
import time
from collections import deque
from collections.abc import Sequence
from functools import cached_property

from iikae.errors import EngineError
from iikae.language.codes import primary
from iikae.translator.engine import Task
from iikae.translator.engine_options import EngineOptions
from iikae.translator.outside import BadReply, Fault
from iikae.translator.web import WebEngine

# The only varieties that LibreTranslate tells apart.
_VARIETIES = {"zh-tw": "zt", "zh-hk": "zt", "zh-hant": "zt", "pt-br": "pb"}
_STANDARD_CODES = {"zt": "zh-hant", "pb": "pt-br", "zh-hans": "zh"}
_LIMIT = re.compile(r"(\d+) per (\d+) (minute|hour|day)")
_SECONDS = {"minute": 60, "hour": 3600, "day": 86_400}
_MARGIN = 1.0  # Seconds, as the server's clock is not ours.

_log = logging.getLogger(__name__)


class LibreTranslateEngine(WebEngine):
    kind = "libretranslate"
    key_variable = "LIBRETRANSLATE_API_KEY"

    def __init__(self, url: str, options: EngineOptions) -> None:
        super().__init__(url, options)
        self.batch_size = self.request_size = options.batch_size or 32
        self._base = self._url.path.rstrip("/").removesuffix("/translate")
        self._pace = _Pace()
        # One request at a time, for each that is refused counts towards a ban.
        self._turn = threading.Lock()

    def language_pairs(self) -> list[tuple[str, str]]:
        return self._pairs

    @cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        try:
            listed = [(each["code"], to) for each in self._call(f"{self._base}/languages") for to in each["targets"]]
            return [(_standard(source), _standard(target)) for source, target in listed if source != target]
        except Fault as fault:
            raise EngineError(f"{self.name} {fault}") from None
        except (LookupError, TypeError, AttributeError):
            raise EngineError(f"{self.name} sent a reply that is not a list of languages") from None

    def _request(self, texts: Sequence[str], task: Task, context: str) -> list[str | None]:
        translations: list[str | None] = []
        while rest := texts[len(translations) :]:
            with self._turn:
                portion = rest[: self._allowance()]
                try:
                    translations += self._send(portion, task)
                except Fault as fault:
                    self._pace.spend(1)
                    if fault.status != 429:
                        raise
                    self._pace.back_off(fault)
                else:
                    self._pace.spend(len(portion))
                    self._pace.refusals = 0
        return translations

    def _allowance(self) -> int | None:
        """Waits until the rate limit allows some sentences, and says how many. None is any number."""
        if (wait := self._pace.wait()) > self._patience:
            raise EngineError(f"{self.name} has a rate limit that allows nothing more for {wait / 60:.0f} minutes")
        if wait > 0:
            _log.warning("%s has a rate limit; waiting %.0f s", self.name, wait)
            time.sleep(wait)
        return self._pace.room()

    def _send(self, texts: Sequence[str], task: Task) -> list[str]:
        source, target = _code(task.source or "auto"), _code(self._target(task))
        body = {"q": list(texts), "source": source, "target": target, "format": "text"}
        reply = self._call(f"{self._base}/translate", body | {"api_key": self._key} if self._key else body)
        translations = reply.get("translatedText") if isinstance(reply, dict) else None
        if not isinstance(translations, list):
            translations = [translations]
        if len(translations) != len(texts):
            raise BadReply(f"sent {len(translations)} translations for one sentence")
        return [self._text(translation) for translation in translations]


class _Pace:
    """Keeps within the limits that the server's refusals have named. It counts sentences, as the server does."""

    def __init__(self) -> None:
        self.refusals = 0  # In a row.
        self._limits: dict[float, int] = {}  # Sentences, for each window in seconds.
        self._sent: deque[float] = deque()  # When each sentence went.
        self._closed_until = 0.0

    def spend(self, sentences: int) -> None:
        if self._limits:
            self._sent.extend([time.monotonic()] * sentences)
            while len(self._sent) > max(self._limits.values()):
                self._sent.popleft()

    def back_off(self, refusal: Fault) -> None:
        window = refusal.wait or _SECONDS["minute"]
        if named := _LIMIT.search(str(refusal)):
            window = int(named[2]) * _SECONDS[named[3]] + _MARGIN
            # Refused within a known limit, so others share this address or key.
            self._limits[window] = max(self._limits[window] // 2 if window in self._limits else int(named[1]), 1)
        self._closed_until = time.monotonic() + window * 2**self.refusals
        self.refusals += 1

    def wait(self) -> float:
        opens = [self._sent[-limit] + window for window, limit in self._limits.items() if len(self._sent) >= limit]
        return max([self._closed_until, *opens]) - time.monotonic()

    def room(self) -> int | None:
        now = time.monotonic()
        rooms = [limit - sum(sent > now - window for sent in self._sent) for window, limit in self._limits.items()]
        return max(min(rooms), 1) if rooms else None


def _code(language: str) -> str:
    return _VARIETIES.get(language) or primary(language)


def _standard(code: str) -> str:
    return _STANDARD_CODES.get(code.lower(), code.lower())
