"""What engines behind an HTTP API share."""

import os
from typing import Any

import httpx

from iikae.errors import EngineError, UsageError
from iikae.translator.engine import Task
from iikae.translator.engine_options import EngineOptions
from iikae.translator.outside import BadReply, Fault, OutsideEngine

_CONNECT_TIMEOUT = 5.0


class WebEngine(OutsideEngine):
    kind: str
    key_variable: str

    def __init__(self, url: str, options: EngineOptions) -> None:
        try:
            self._url = httpx.URL(url.strip())
        except httpx.InvalidURL:
            self._url = httpx.URL()
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise UsageError(f"{self.kind}: needs a URL such as http://localhost:5000")
        self.name = f"{self.kind}:{self._url.scheme}://{self._url.netloc.decode()}"
        self._key = os.environ.get(self.key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError(f"{self.key_variable} holds a character that cannot be part of a key")
        self._timeout = options.timeout
        timeout = httpx.Timeout(options.timeout, connect=min(options.timeout, _CONNECT_TIMEOUT))
        # A redirect would hand the key and the text to whoever it names.
        self._client = httpx.Client(timeout=timeout, follow_redirects=False)

    def fingerprint(self) -> str:
        return self.name + self._url.path

    def close(self) -> None:
        self._client.close()

    def _target(self, task: Task) -> str:
        if task.target is None:
            raise UsageError(f"{self.name} needs to know the target language; give --to")
        return task.target

    def _post(self, path: str, body: dict[str, Any], headers: dict[str, str] | None = None) -> Any:
        try:
            response = self._client.post(self._url.copy_with(path=path), json=body, headers=headers)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise Fault(f"cannot be reached: {self._printable(str(error))}", passing=True) from None
        except httpx.TimeoutException:
            raise Fault(f"did not answer in {self._timeout:g} s (see --timeout)") from None
        except httpx.HTTPError as error:
            raise Fault(f"broke off: {self._printable(str(error))}", passing=True) from None
        if not response.is_success:
            raise self._refusal(response)
        try:
            return response.json()
        except ValueError:
            raise Fault("sent a reply that is not whole JSON", passing=True) from None

    def _refusal(self, response: httpx.Response) -> Exception:
        status = response.status_code
        if 300 <= status < 400:
            return EngineError(f"{self.name} redirects elsewhere (HTTP {status}); give the final URL")
        message = f"answered HTTP {status}: {self._printable(_error_message(response))}"
        if status in (401, 403):
            return EngineError(f"{self.name} {message} (the key is read from {self.key_variable})")
        wait = response.headers.get("Retry-After", "")
        passing = status in (408, 409, 429) or status >= 500
        return Fault(message, passing=passing, wait=float(wait) if wait.replace(".", "", 1).isdecimal() else 0.0)

    def _text(self, reply: object) -> str:
        if not isinstance(reply, str) or not reply.strip():
            raise BadReply("sent an empty translation")
        if self._holds_secret(reply):
            raise BadReply("sent the key back in place of a translation")
        return reply.encode(errors="replace").decode()

    def _holds_secret(self, text: str) -> bool:
        return len(self._key) >= 12 and self._key in text  # Local servers take dummy keys such as "none".

    def _printable(self, message: str) -> str:
        """Servers quote a wrong key in their errors."""
        for secret in (self._key, self._url.password, *self._url.params.values()):
            message = message.replace(secret, "[hidden]") if secret else message
        return " ".join("".join(c if c.isprintable() else " " for c in message[:300]).split())


def _error_message(response: httpx.Response) -> str:
    try:
        error = response.json()["error"]
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, TypeError):
        return response.reason_phrase
