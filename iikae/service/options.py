"""What is fixed when the service starts."""

import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from secrets import token_bytes
from urllib.parse import urlsplit

from iikae.errors import UsageError
from iikae.service.keys import Key, Tags
from iikae.translator import EngineOptions, Hardness


@dataclass(frozen=True)
class Options:
    store: str = field(repr=False)  # A URL may hold a password.
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1
    keys: tuple[Key, ...] = ()
    tags: Tags = ()  # No request sees an entry that lacks one of these.
    allowed_hosts: tuple[str, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    preset: str = "safe"
    lang: str | None = None  # Given only where the first write may make the store.
    engine: str | None = field(default=None, repr=False)
    engine_options: EngineOptions = field(default_factory=EngineOptions, repr=False)
    hardness: Hardness = field(default_factory=Hardness)
    targets: tuple[str, ...] = ()  # The only languages to translate into, the default first; empty for any.
    engine_first: bool = False
    log_hits: bool = False
    access_log: bool = False
    seal: bytes = field(default_factory=token_bytes, repr=False)  # Signs what clients hold for undoing an edit.

    def __post_init__(self) -> None:
        if not self.keys and not is_loopback(self.host):
            raise UsageError(f"listening on {self.host!r} needs an API key; set IIKAE_API_KEY or give --keys")
        owners: dict[str, Key] = {}
        for key in self.keys:
            if (first := owners.setdefault(key.secret, key)) is not key:
                raise UsageError(f"{first.name} and {key.name} have the same key; give each its own")
        for name in self.allowed_hosts:
            if host_name(name) is None or "*" in name:
                raise UsageError(f"--allow-host takes one host name, such as mt.example.org, not {name!r}")
        for origin in self.allowed_origins:
            if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/*\sA-Z]+", origin):
                raise UsageError(f"--allow-origin takes one origin, such as https://app.example.org, not {origin!r}")


def host_name(authority: str) -> str | None:
    """The lower-case name in `name` or `name:port`, or None if it is neither."""
    if not re.fullmatch(r"(?:[\w.*-]+|\[[0-9a-fA-F:.]+\])(?::\d*)?", authority, re.ASCII):
        return None
    try:
        return urlsplit(f"//{authority}").hostname
    except ValueError:
        return None


def is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def is_loopback(name: str) -> bool:
    return name == "localhost" or (is_address(name) and ip_address(name).is_loopback)
