"""What engines behind an HTTP API share."""

from typing import Any

import httpx

from iikae.errors import EngineError, UsageError
from iikae.translator.engine_options import EngineOptions
from iikae.translator.outside import Fault, KeyedEngine

_CONNECT_TIMEOUT = 5.0


class WebEngine(KeyedEngine):
    kind: str

    def __init__(self, url: str, options: EngineOptions) -> None:
        super().__init__(options)
        self._url = checked_url(url, self.kind)
        self.name = f"{self.kind}:{self._url.scheme}://{self._url.netloc.decode()}"
        self._secrets += [self._url.password, *self._url.params.values()]
        timeout = httpx.Timeout(options.timeout, connect=min(options.timeout, _CONNECT_TIMEOUT))
        # A redirect would hand the key and the text to whoever it names.
        self._client = httpx.Client(timeout=timeout, follow_redirects=False)

    def fingerprint(self) -> str:
        return self.name + self._url.path

    def close(self) -> None:
        self._client.close()

    def _call(self, path: str, body: dict[str, Any] | None = None) -> Any:
        """The reply to a POST of the body, or to a GET if there is none."""
        try:
            response = self._client.request("POST" if body else "GET", self._url.copy_with(path=path), json=body)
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
        if status == 429 and "insufficient_quota" in response.text:  # OpenAI's spent credit, which no pause restores.
            return EngineError(f"{self.name} {message}")
        asked = response.headers.get("Retry-After", "")
        wait = float(asked) if asked.replace(".", "", 1).isdecimal() else 0.0
        return Fault(message, status=status, passing=status in (408, 409, 429) or status >= 500, wait=wait)


def checked_url(url: str, kind: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url.strip())
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise UsageError(f"{kind}: needs a URL such as http://localhost:5000")
    return parsed


def _error_message(response: httpx.Response) -> str:
    try:
        reply = response.json()
        error = reply.get("error", reply)  # vLLM has long put the message at the top.
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, AttributeError):
        return response.reason_phrase
