"""Segments as one search sees them: checked, and without the texts that are deleted or outside its tags."""

import json
import logging
import os
import sqlite3
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iikae.stores.base import Search
from iikae.stores.embedded.covering import SENTENCES
from iikae.stores.embedded.segment import BLOCK, DamagedError, Limits, Segment, build_segment
from iikae.stores.embedded.version import SegmentFile, Version

_REMEMBERED_SEARCHES = 8

_logger = logging.getLogger(__name__)


class View(NamedTuple):
    segment: Segment
    limits: Limits
    rows: NDArray[np.int64]  # Those of each sentence's texts that are to be seen, end to end.
    row_starts: NDArray[np.int32]


def views_of(db: sqlite3.Connection, version: Version, side: int, search: Search, overlap: str) -> list[View]:
    files = [file for file in version.files.values() if file.side == side]
    segments = [_checked(db, file) for file in files]
    known: dict[object, list[View]] = version.recall("views") or {}
    key = (side, overlap, search.function_weight, search.tags)
    views = known.get(key)
    if views is None or [view.segment for view in views] != segments:
        views = [
            _view(segment, _visible(db, version, file, segment, search), overlap, search.function_weight)
            for file, segment in zip(files, segments, strict=True)
        ]
        version.remember("views", dict([*known.items(), (key, views)][-_REMEMBERED_SEARCHES:]))
    return views


def _checked(db: sqlite3.Connection, file: SegmentFile) -> Segment:
    file.drop_if_overwritten()
    segment = file.segment
    if segment is None:
        try:
            segment = Segment(file.mapped or b"", file.path.name)
        except DamagedError:
            segment, file.mapped = _rebuilt(db, file), None
        file.segment = segment
    return segment


def _rebuilt(db: sqlite3.Connection, file: SegmentFile) -> Segment:
    _logger.warning("iikae: %s is missing or damaged, and is being built again", file.path)
    rows = db.execute(SENTENCES.format(side=file.side), (file.first_row, file.last_row))
    *_, data = build_segment(rows, 1 << 62, file.path.name)
    draft = file.path.with_name(f"{os.urandom(16).hex()}.segment")  # The next writer sweeps it, if it is left.
    with suppress(OSError):  # In a read-only folder, each process builds its own.
        draft.write_bytes(data)
        draft.replace(file.path)
    return Segment(data, file.path.name)


def _visible(
    db: sqlite3.Connection, version: Version, file: SegmentFile, segment: Segment, search: Search
) -> NDArray[np.bool_]:
    """For each of the segment's texts."""
    kinds = version.scope(db, search.tags).kinds
    if kinds is None:
        visible = np.ones(file.last_row - file.first_row + 1, bool)
        visible[np.array(json.loads(version.dead[file.path.name]), np.int64) - file.first_row] = False
    else:
        uses = version.recall(("uses", file.path.name))
        if uses is None:
            lists = db.execute(
                f"SELECT group_concat(sentence), group_concat(kind) FROM uses_{file.side} "
                "WHERE sentence BETWEEN ? AND ?",
                (file.first_row, file.last_row),
            ).fetchone()
            uses = [np.fromstring(numbers or "", np.int64, sep=",") for numbers in lists]
            version.remember(("uses", file.path.name), uses)
        visible = np.zeros(file.last_row - file.first_row + 1, bool)
        visible[uses[0][np.isin(uses[1], kinds)] - file.first_row] = True
    return visible[segment.rows - file.first_row]


def _view(segment: Segment, visible: NDArray[np.bool_], overlap: str, function_weight: float) -> View:
    light_words, heavy_words, light_bigrams, heavy_bigrams = segment.sizes
    words, bigrams = heavy_words + function_weight * light_words, heavy_bigrams + function_weight * light_bigrams
    if overlap == "both":  # One word is scored by another formula, so never rule it out by length.
        lengths = np.where(bigrams > 0, np.sqrt(words * bigrams), -1e9)
    else:
        lengths = words if overlap == "words" else bigrams
    rows, starts, order = segment.rows, segment.row_starts, segment.text_order
    if not visible.all():
        rows, order = rows[visible], np.append(order[visible], np.int32(0))
        starts = np.concatenate(([0], visible.cumsum()))[starts].astype(np.int32)
    lengths = np.where(starts[1:] > starts[:-1], lengths, np.inf).astype(np.float32)
    shortest = np.minimum.reduceat(lengths, np.arange(0, len(lengths), BLOCK))
    return View(segment, Limits(lengths, shortest, order[starts[:-1]]), rows, starts)
