"""DeepL, through its official client."""

import json
from collections.abc import Sequence
from functools import cached_property

import deepl

from iikae.errors import EngineError, UsageError
from iikae.language.codes import primary
from iikae.translator.engine import Task
from iikae.translator.engine_options import EngineOptions
from iikae.translator.outside import BadReply, Fault, KeyedEngine
from iikae.translator.web import checked_url

_MOST_TEXTS = 50
_MOST_BYTES = 127 * 1024  # Of the 128 KiB that a request may have; the rest is for its other fields.
_RENAMED = {"no": "nb"}
# DeepL wants a variety for some targets, and refuses any variety that it does not have.
_TARGETS = {"en": "en-us", "pt": "pt-pt", "zh-tw": "zh-hant", "zh-hk": "zh-hant"}
_VARIETIES = ("en-gb", "pt-br", "zh-hant", "es-419")


class DeepLEngine(KeyedEngine):
    key_variable = "DEEPL_AUTH_KEY"
    uses_context = True
    parallel_requests = 4  # A request has one context, so the pieces of each input go in their own.

    def __init__(self, url: str, options: EngineOptions) -> None:
        super().__init__(options)
        if not self._key:
            raise UsageError(f"deepl: needs a key in {self.key_variable}")
        self.name = "deepl:"
        self.request_size = min(options.batch_size or _MOST_TEXTS, _MOST_TEXTS)
        server = checked_url(url, "deepl") if url.strip() else None
        self._secrets += [server.password] if server else []
        self._client = deepl.DeepLClient(self._key, server_url=str(server) if server else None)

    def language_pairs(self) -> list[tuple[str, str]]:
        return self._pairs

    def fingerprint(self) -> str:
        return self.name + str(self._client.server_url)

    def close(self) -> None:
        self._client.close()  # type: ignore[no-untyped-call]

    @cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        try:
            sources = [language.code.lower() for language in self._client.get_source_languages()]
            varieties = [language.code.lower() for language in self._client.get_target_languages()]
        except deepl.DeepLException as error:
            raise EngineError(f"{self.name} {self._printable(str(error))}") from None
        targets = dict.fromkeys([*map(primary, varieties), *varieties])
        return [(source, target) for source in sources for target in targets if primary(target) != source]

    def _request(self, texts: Sequence[str], task: Task, context: str) -> list[str | None]:
        if len(json.dumps([context, *texts])) > _MOST_BYTES:
            raise BadReply("takes at most 128 KiB in a request")
        source, target = task.source and _language(task.source), _variety(self._target(task))
        try:
            results = self._client.translate_text(
                list(texts), source_lang=source, target_lang=target, context=context or None
            )
        except deepl.AuthorizationException:
            raise EngineError(f"{self.name} refused the key (it is read from {self.key_variable})") from None
        except deepl.QuotaExceededException:
            raise EngineError(f"{self.name} the account's quota for this billing period is spent") from None
        except deepl.DeepLException as error:
            # The client has already retried what may pass. Only a rate limit is worth more waiting.
            status = error.http_status_code or 0
            raise Fault(f"failed: {self._printable(str(error))}", status=status, passing=status == 429) from None
        except (TypeError, AttributeError):
            raise Fault("sent a reply that is not a list of translations") from None
        if not isinstance(results, list) or len(results) != len(texts):
            raise BadReply("did not send one translation for each sentence")
        return [self._text(result.text) for result in results]


def _language(code: str) -> str:
    return _RENAMED.get(primary(code), primary(code))


def _variety(code: str) -> str:
    return code if code in _VARIETIES else _TARGETS.get(code) or _TARGETS.get(primary(code)) or _language(code)
