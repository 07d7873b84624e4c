"""Who may see and change which entries."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from starlette.exceptions import HTTPException

from iikae.entries import checked_tags
from iikae.errors import CorpusError, UsageError
from iikae.service.wire import describe

Tags = tuple[str, ...]

_NO_ENTRYS_TAG = "\n"  # It is not printable.


@dataclass(frozen=True)
class Key:
    name: str
    secret: str = field(repr=False)
    tags: Tags = ()
    write: bool = False

    def __post_init__(self) -> None:
        if not re.fullmatch("[!-~]+", self.secret):
            raise UsageError("an API key travels in a header, so it must be printable ASCII without spaces")


class Access(NamedTuple):
    """What one request may do. It sees, and gives to all that it writes, the entries with all of `tags`."""

    name: str
    tags: Tags
    write: bool
    is_scoped: bool = False  # Its key sees less than the service does.
    other_scopes: frozenset[frozenset[str]] = frozenset()  # Those that neither hold its own nor lie within it.

    def narrowed(self, tags: Sequence[str] | None) -> "Access":
        """Naming another scope is refused, or a key could put entries and hits where that scope's key reads them."""
        if not tags:
            return self
        wanted = checked_tags([*self.tags, *tags])
        if self.is_scoped and not self.may_name(wanted):
            raise HTTPException(403, "these tags lie outside this key's scope")
        return self._replace(tags=wanted)

    def may_name(self, tags: Iterable[str]) -> bool:
        new = set(tags).difference(self.tags)
        fixed = tuple(tag[: tag.index("=") + 1] for tag in self.tags if "=" in tag)
        together = new.union(self.tags)
        return not any(tag.startswith(fixed) for tag in new) and not any(own <= together for own in self.other_scopes)


class Keyring:
    def __init__(self, keys: Sequence[Key], service_tags: Tags) -> None:
        self.is_open = not keys
        self._keyless = Access("", service_tags, write=False)
        # Where keys have scopes, what the entries hold is none of a stranger's business, not even their languages.
        has_scopes = any(set(key.tags).difference(service_tags) for key in keys)
        self.stranger = self._keyless._replace(tags=(_NO_ENTRYS_TAG,)) if has_scopes else self._keyless
        scopes = [frozenset(key.tags + service_tags) for key in keys]
        self._by_digest = {}
        for key, own in zip(keys, scopes, strict=True):
            others = frozenset(other for other in scopes if not (other <= own or own <= other))
            access = Access(key.name, checked_tags(own), key.write, own != set(service_tags), others)
            self._by_digest[sha256(key.secret.encode()).digest()] = access

    def access(self, offered: bytes) -> Access | None:
        """Keys are found by their digests, so the time that this takes tells nothing about any key."""
        return self._keyless if self.is_open else self._by_digest.get(sha256(offered).digest())


class _Table(BaseModel):
    # A misspelt or forgotten `tags` must not make a key that sees everything.
    model_config = ConfigDict(extra="forbid", strict=True)

    key: str
    tags: list[str]
    write: bool = False


def read_keys(path: Path) -> tuple[Key, ...]:
    try:
        tables = TypeAdapter(dict[str, _Table]).validate_python(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        raise CorpusError(f"{path}: {describe(error.errors())}") from None
    except OSError as error:
        raise CorpusError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise CorpusError(f"{path} is not TOML in UTF-8: {error}") from None
    if not tables:
        raise CorpusError(f"{path} holds no key; give each a [name] with key, tags and write")
    return tuple(Key(name, table.key, checked_tags(table.tags), table.write) for name, table in tables.items())
