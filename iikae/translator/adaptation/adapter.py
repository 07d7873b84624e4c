"""Finds each changed slot in a stored translation, and writes the input's in its place."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from iikae.language import Slot
from iikae.stores.base import Store
from iikae.translator.engine import Task


class Adaptation(NamedTuple):
    stored: str
    translation: str
    changes: Sequence[tuple[Slot, Slot]]  # Each is the input's slot, then the stored sentence's.


class Adapter:
    """Sees only the entries within the task's tags. Cheap to make, and safe to share between threads."""

    def __init__(self, store: Store, task: Task) -> None:
        self._store, self._task = store, task

    def adapt(self, requests: Sequence[Adaptation]) -> list[str | None]:
        """Each stored translation with the changes carried over, or None unless that is certain."""
        return [_copied(request) for request in requests]


def _copied(request: Adaptation) -> str | None:
    patches = []
    for new, old in request.changes:
        pattern = re.compile(rf"(?<![0-9A-Za-z])(?<!\d[.,:]){re.escape(old.text)}(?![0-9A-Za-z]|[.,:]\d)")
        places = list(pattern.finditer(request.translation))
        if old.kind == "phrase" or len(places) != 1 or len(pattern.findall(request.stored)) != 1:
            return None
        in_digits = re.fullmatch(r"[\d:]+", new.text) and "1" not in (new.value, old.value)
        if old.kind in ("number", "time") and not in_digits:
            return None
        patches.append((*places[0].span(), new.text))
    text = request.translation
    for start, end, wording in sorted(patches, reverse=True):
        text = text[:start] + wording + text[end:]
    return text
