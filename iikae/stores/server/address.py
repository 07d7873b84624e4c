"""Where a store is, and what the environment says about reaching it."""

import os
import re
from base64 import b64encode
from typing import NamedTuple

from iikae.errors import UsageError

CREDENTIALS = "IIKAE_ES_API_KEY, or IIKAE_ES_USERNAME and IIKAE_ES_PASSWORD"

_URL = re.compile(r"(?P<scheme>https?)://(?P<hosts>[^/]+)(?P<prefix>(?:/[\w.~%-]+)*?)/(?P<name>[^/]+)/?", re.IGNORECASE)
_HOST = re.compile(r"(?P<host>[\w.-]+|\[[0-9a-fA-F:.]+\])(?::(?P<port>[0-9]{1,5}))?")
# The server's own rules, less whatever it could read as a pattern, a list or a date.
_NAME = re.compile(r"[^\W_][\w.-]*")
_MAX_NAME_BYTES = 200


class Address(NamedTuple):
    location: str
    nodes: list[str]
    name: str


def parse_address(url: str) -> Address:
    """No message repeats the URL, which may hold a secret."""
    if "@" in url:
        raise UsageError(f"a store's URL must not hold credentials; set {CREDENTIALS}")
    parts = _URL.fullmatch(url)
    hosts = [_HOST.fullmatch(host) for host in parts["hosts"].split(",")] if parts else []
    if not parts or not all(host and int(host["port"] or 0) < 1 << 16 for host in hosts):
        raise UsageError("a store on a server is written http(s)://host:port/index, as in http://localhost:9200/travel")
    name, scheme = parts["name"], parts["scheme"].lower()
    if not _NAME.fullmatch(name) or name != name.lower() or len(name.encode()) > _MAX_NAME_BYTES:
        raise UsageError(
            f"an index name is up to {_MAX_NAME_BYTES} lower-case letters, digits and . _ -, starting with no sign"
        )
    port = 443 if scheme == "https" else 80
    nodes = [f"{scheme}://{host['host']}:{host['port'] or port}{parts['prefix']}" for host in hosts if host]
    return Address(url.rstrip("/"), nodes, name)


def authorization() -> dict[str, str]:
    """The header for the credentials in the environment, if there are any."""
    key, user = os.environ.get("IIKAE_ES_API_KEY", "").strip(), os.environ.get("IIKAE_ES_USERNAME")
    password = os.environ.get("IIKAE_ES_PASSWORD")
    if key:
        if not (key.isascii() and key.isprintable()):
            raise UsageError("IIKAE_ES_API_KEY must be the key's base64 `encoded` value")
        return {"authorization": f"ApiKey {key}"}
    if bool(user) != bool(password):
        raise UsageError("set both IIKAE_ES_USERNAME and IIKAE_ES_PASSWORD, or neither")
    return {"authorization": f"Basic {b64encode(os.fsencode(f'{user}:{password}')).decode()}"} if user else {}


def ca_certs() -> str | None:
    path = os.environ.get("IIKAE_ES_CA_CERTS") or None
    if path and not os.path.isfile(path):
        raise UsageError(f"IIKAE_ES_CA_CERTS names {path}, which is not a file")
    return path


def whole_number(variable: str, least: int) -> int | None:
    value = os.environ.get(variable, "").strip()
    if value and not (value.isdecimal() and int(value) >= least):
        raise UsageError(f"{variable} must be a whole number, {least} or more")
    return int(value) if value else None


def timeout_seconds() -> int:
    return whole_number("IIKAE_ES_TIMEOUT", 1) or 30
