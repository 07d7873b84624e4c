"""A segment: the search index for one run of rows, as flat arrays in a file that is mapped, never loaded."""

import json
import mmap
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iikae.language import CONTENT_MARK

# A feature is two word codes: a bigram's, or one of these and a word's.
CODE_BITS = 21
UNIGRAM = 1 << CODE_BITS
ANCHOR = UNIGRAM + 1  # A sentence's anchor is its rarest content word, or 0 if it has none.

ROW_BITS = 17
BLOCK = 128  # Sentences that open search rules out together.

_DENSE_SHARE = 32  # A feature that one sentence in this many has is cheaper to add up from bits than from a list.
_CHUNK = 1 << 15


class Arrays(NamedTuple):
    vocabulary: NDArray[np.int64]  # Sorted word hashes. A word's code is twice its position, plus 1 for content.
    words: NDArray[np.int32]  # The sentences end to end, as codes.
    word_starts: NDArray[np.int32]
    signatures: NDArray[np.int64]  # For each sentence, `signature_bit` of each content word.
    features: NDArray[np.int64]  # Sorted.
    postings: NDArray[np.int32]  # For each feature, the sentences that have it; none for a dense feature.
    posting_starts: NDArray[np.int32]
    dense_features: NDArray[np.int64]  # Sorted.
    dense_bits: NDArray[np.uint8]  # For each of those, `width` bytes; sentence s is bit s // width of byte s % width.


class Limits(NamedTuple):
    """What the kernels need to know of a segment's sentences for one kind of search."""

    lengths: NDArray[np.float32]  # Each one's share of the score's denominator; infinite if it is not to be seen.
    shortest: NDArray[np.float32]  # The least in each block.
    order: NDArray[np.int32]  # Where each one's first text comes among the segment's texts.


@lru_cache(maxsize=1 << 16)
def word_hash(term: str) -> int:
    """Odd for a content word."""
    digest = int.from_bytes(blake2b(term.encode(), digest_size=8).digest(), signed=True)
    return digest & ~1 | (term[-1] == CONTENT_MARK)


def signature_bit(code: Any) -> Any:
    return (code & 1) << (code >> 1) % 63


class DamagedError(Exception):
    """The data is not that of the segment with this name."""


class Segment:
    """Texts with the same terms are one sentence here, so that a crowd of them costs a search nothing."""

    def __init__(self, data: mmap.mmap | bytes | bytearray, name: str) -> None:
        """The data ends with its layout, the layout's length, and a checksum of its name and all before."""
        with memoryview(data) as whole:
            if len(whole) < 8 or zlib.crc32(whole[:-4], zlib.crc32(name.encode())) != int.from_bytes(whole[-4:]):
                raise DamagedError
        layout = json.loads(data[-8 - int.from_bytes(data[-8:-4]) : -8])
        arrays = {name: np.frombuffer(data, *place) for name, place in layout.items()}
        for array in arrays.values():
            array.flags.writeable = False  # Or numba would compile each kernel for both kinds.
        self.sizes = arrays.pop("sizes").reshape(4, -1)
        self.rows: NDArray[np.int64] = arrays.pop("rows")  # In the database, of each sentence's texts, end to end.
        self.row_starts: NDArray[np.int32] = arrays.pop("row_starts")
        self.text_order: NDArray[np.int32] = arrays.pop("text_order")  # For each of `rows`. A sentence's are sorted.
        self.arrays = Arrays(**arrays)


def build_segment(stored: Iterable[tuple[int, str, str]], max_words: int, name: str) -> tuple[int, int, bytearray]:
    """Index (row, text, terms) until the segment is full. Returns its last row, its word count and its data."""
    word_numbers: dict[str, int] = defaultdict(count().__next__)
    sentences: dict[str, int] = {}
    rows, texts, owners, lengths, chunks = [], [], [], [], []
    pending: list[str] = []
    total = 0
    for row, text, terms in stored:
        words = terms.split()
        if terms not in sentences:
            sentences[terms] = len(sentences)
            pending += words
            lengths.append(len(words))
        rows.append(row)
        texts.append(text)
        owners.append(sentences[terms])
        total += len(words)
        if len(pending) > _CHUNK:
            chunks.append(np.fromiter(map(word_numbers.__getitem__, pending), np.int32, len(pending)))
            pending = []
        if total >= max_words or len(rows) == 1 << ROW_BITS:
            break
    chunks.append(np.fromiter(map(word_numbers.__getitem__, pending), np.int32, len(pending)))
    hashes = np.fromiter(map(word_hash, word_numbers), np.int64, len(word_numbers))
    vocabulary = np.sort(hashes)
    codes = (2 * vocabulary.searchsorted(hashes) + (hashes & 1)).astype(np.int32)[np.concatenate(chunks)]
    # Short sentences first, so that the sentences of a block are about as long as each other.
    sizes = np.array(lengths, np.int32)
    order = sizes.argsort(kind="stable")
    moves = _starts(sizes)[order] - _starts(sizes[order])[:-1]
    arrays = _invert(codes[np.arange(len(codes), dtype=np.int32) + moves.repeat(sizes[order])], sizes[order])

    by_text = np.array(sorted(range(len(texts)), key=texts.__getitem__))
    places = order.argsort()[owners][by_text]
    text_order = places.argsort(kind="stable").astype(np.int32)
    arrays.update(
        vocabulary=vocabulary,
        rows=np.array(rows, np.int64)[by_text[text_order]],
        row_starts=_starts(np.bincount(places)),
        text_order=text_order,
    )
    return rows[-1], total, _packed(arrays, name)


def _packed(arrays: dict[str, NDArray[Any]], name: str) -> bytearray:
    data, places = bytearray(), {}
    for key, array in arrays.items():
        data += bytes(-len(data) % 64)
        places[key] = (array.dtype.str, array.size, len(data))
        data += array.ravel().data
    layout = json.dumps(places).encode()
    data += layout + len(layout).to_bytes(4)
    data += zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(4)
    return data


def _invert(words: NDArray[np.int32], lengths: NDArray[np.int32]) -> dict[str, NDArray[Any]]:
    size = len(lengths)
    owners = np.arange(size, dtype=np.int32).repeat(lengths)
    content = (words & 1).astype(bool)
    joined = owners[1:] == owners[:-1]
    heavy = content[1:] | content[:-1]
    kinds = (owners[~content], owners[content], owners[1:][joined & ~heavy], owners[1:][joined & heavy])
    sizes = np.array([np.bincount(kind, minlength=size) for kind in kinds], np.int32)

    content_words, content_owners = words[content].astype(np.int64), owners[content]
    signatures = np.zeros(size, np.int64)
    np.bitwise_or.at(signatures, content_owners, signature_bit(content_words))
    anchors = np.full(size, 1 << 62)
    np.minimum.at(anchors, content_owners, np.bincount(content_words)[content_words] << CODE_BITS | content_words)

    width = (size + 7) // 8
    # In the order of their features, and one kind at a time to keep the temporary arrays small.
    groups = (
        _post(words[:-1][joined], words[1:][joined], owners[1:][joined], width),
        _post(UNIGRAM, words, owners, width),
        _post(ANCHOR, anchors & (1 << CODE_BITS) - 1, np.arange(size), width, keep_lists=True),
    )
    features, counts, postings, dense_features, dense_bits = map(np.concatenate, zip(*groups, strict=True))
    return {
        "words": words,
        "word_starts": _starts(lengths),
        "sizes": sizes,
        "signatures": signatures,
        "features": features,
        "postings": postings,
        "posting_starts": _starts(counts),
        "dense_features": dense_features,
        "dense_bits": dense_bits,
    }


def _post(
    first: Any, second: NDArray[Any], owners: NDArray[Any], width: int, keep_lists: bool = False
) -> tuple[NDArray[Any], ...]:
    keys = np.left_shift(first, CODE_BITS, dtype=np.int64) | second
    keys <<= ROW_BITS
    keys |= owners
    keys.sort()
    keys = keys[_run_starts(keys)]
    postings = (keys & (1 << ROW_BITS) - 1).astype(np.int32)
    keys >>= ROW_BITS
    starts = np.flatnonzero(_run_starts(keys))
    features, counts = keys[starts], np.diff(starts, append=len(keys))
    dense = counts > (len(keys) if keep_lists else max(8 * width // _DENSE_SHARE, 8))
    bits = np.zeros((dense.sum(), width), np.uint8)
    for column, start, number in zip(bits, starts[dense], counts[dense], strict=True):
        flags = np.zeros(8 * width, np.uint8)
        flags[postings[start : start + number]] = 1
        column |= np.bitwise_or.reduce(flags.reshape(8, width) << np.arange(8, dtype=np.uint8)[:, None])
    return features, np.where(dense, 0, counts), postings[~dense.repeat(counts)], features[dense], bits.ravel()


def _run_starts(values: NDArray[np.int64]) -> NDArray[np.bool_]:
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def _starts(lengths: NDArray[Any]) -> NDArray[np.int32]:
    return np.concatenate(([0], lengths.cumsum())).astype(np.int32)
