"""A LibreTranslate server."""

from collections.abc import Sequence

from iikae.translator.engine import Task
from iikae.translator.engine_options import EngineOptions
from iikae.translator.outside import BadReply
from iikae.translator.targets import primary
from iikae.translator.web import WebEngine

# The only varieties that LibreTranslate tells apart.
_VARIETIES = {"zh-tw": "zt", "zh-hk": "zt", "zh-hant": "zt", "pt-br": "pb"}


class LibreTranslateEngine(WebEngine):
    kind = "libretranslate"
    key_variable = "LIBRETRANSLATE_API_KEY"

    def __init__(self, url: str, options: EngineOptions) -> None:
        super().__init__(url, options)
        self.batch_size = self.request_size = options.batch_size or 32
        self._path = self._url.path.rstrip("/").removesuffix("/translate") + "/translate"

    def _request(self, texts: Sequence[str], task: Task) -> list[str | None]:
        body = {
            "q": list(texts),
            "source": _code(task.source or "auto"),
            "target": _code(self._target(task)),
            "format": "text",
        }
        reply = self._post(self._path, body | {"api_key": self._key} if self._key else body)
        translations = reply.get("translatedText") if isinstance(reply, dict) else None
        if not isinstance(translations, list):
            translations = [translations]
        if len(translations) != len(texts):
            raise BadReply(f"sent {len(translations)} translations for one sentence")
        return [self._text(translation) for translation in translations]


def _code(language: str) -> str:
    return _VARIETIES.get(language) or primary(language)
