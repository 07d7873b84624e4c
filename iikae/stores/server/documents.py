"""How entries are written on the server: one document for each text by which an entry is found.

Each document holds the whole entry, turned to its side, so no query needs a join. The document of the entry's own text
has the entry's id. Any other has `entry_id`, and its id is the `text_id` of its text followed by that.
"""

import json
import zlib
from base64 import b64decode
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from iikae.entries import Entry, text_id
from iikae.language import Lexicon
from iikae.stores.base import Analysis, Candidate, Document, Located, Record, Stored, merged, place_of
from iikae.stores.manifest import Manifest, Side
from iikae.stores.server.features import NO_CONTENT, USUAL_WEIGHT, Features, features_of

ID_LENGTH = 32
CANDIDATE_FIELDS = list(Candidate._fields)
WORDING_FIELDS = ["text", "wording_keys", "wording_starts", "wording_lengths"]
ENTRY_FIELDS = [
    *("id", "text", "language", "translations", "tags", "source"),
    *("rank", "repeats", "context", "provenance", "preferred"),
]
LENGTH_BITS = 12  # A sentence has at most 4,000 characters.

_REMEMBERED_WORDS = 500_000


def documents_of(batches: Iterable[Sequence[Record]], languages: Sequence[str]) -> Iterator[Document]:
    """Any two of a sentence's content words would find it; the rarest so far find the fewest others."""
    seen: Counter[str] = Counter()
    for batch in batches:
        if len(seen) > _REMEMBERED_WORDS:
            seen = Counter(dict(seen.most_common(_REMEMBERED_WORDS // 10)))
        texts = [(record, each, features_of(each.terms.split())) for record in batch for each in record.analyses]
        seen.update([word for _, _, features in texts for word in features.content_words])
        for record, analysis, features in texts:
            rarest = sorted(features.content_words, key=seen.__getitem__)[:2]
            yield {
                **_entry_fields(record.entry.turned(analysis.text, languages[analysis.side], languages[0])),
                **_standing(record.entry),
                **_identity(record, analysis),
                **_keys(analysis),
                **_measured(analysis, features, rarest or [NO_CONTENT]),
            }


def merged_document(stored: Document, new: Document) -> Document | None:
    """What takes the place of a stored document when it is written again. None if nothing changes."""
    before = entry_of(stored)
    after = merged(before, entry_of(new))
    return None if after == before else {**new, **_entry_fields(after)}


def _entry_fields(entry: Entry) -> Document:
    """Provenance as pairs, since OpenSearch does not keep the order of an object's keys."""
    return {**entry.to_json(), "provenance": entry.provenance} if entry.provenance else entry.to_json()


def _standing(entry: Entry) -> Document:
    """What picks the best of a crowd. Entries of one variant differ only in where they came from."""
    said = (entry.text, entry.translations, entry.context, entry.rank, entry.preferred)
    fields = {"top_rank": entry.top_rank, "variant": number_of(repr(said))}
    return {**fields, "context_key": number_of(entry.context)} if entry.context else fields


def _identity(record: Record, analysis: Analysis) -> Document:
    fields: Document = {"side": analysis.side, "place": text_place(analysis.text)}
    if analysis is record.analyses[0]:
        texts = [record.entry.text, *[text for text, _ in record.entry.translations]]
        pairs = dict.fromkeys([pair for text in texts for pair in letter_pairs(text + " ")])
        fields |= {"id": record.id, "characters": len(analysis.text), "letter_pairs": " ".join(pairs)}
    else:
        fields |= {"id": text_id(analysis.text) + record.id, "entry_id": record.id}
    if len(record.analyses) > 1:
        fields["other_places"] = [text_place(each.text) for each in record.analyses if each is not analysis]
    # An aggregation orders by numbers only.
    return {**fields, "id_start": int(record.id[:13], 16), "id_end": int(record.id[16:29], 16)}


def _keys(analysis: Analysis) -> Document:
    fields: Document = {"meaning": analysis.meaning, "meaning_key": analysis.key}
    if analysis.wordings:
        fields["text_key"] = place_of(analysis.text, 0)
        keys = fields["wording_keys"] = [short_key(key) for key, _, _ in analysis.wordings]
        fields["wording_starts"] = [start for _, start, _ in analysis.wordings]
        fields["wording_lengths"] = [
            length_origin(key) + end - start for key, (_, start, end) in zip(keys, analysis.wordings, strict=True)
        ]
    return fields


def _measured(analysis: Analysis, features: Features, rarest: list[str]) -> Document:
    sizes = (len(features.content_words) + len(features.content_repeats), *map(len, features[2:]))
    return {
        "terms": analysis.terms,
        "terms_key": number_of(analysis.terms),
        "shape": sum(min(size, 0x7FFF) << 15 * number for number, size in enumerate(sizes)),
        "content_words": features.content_words,
        "content_count": len(features.content_words),
        "other_words": features.function_words + features.content_repeats,
        "bigrams": features.heavy_bigrams + features.light_bigrams,
        "rarest_pair": " ".join(sorted(rarest)),
        "rarest_word": rarest[0],
        "one_word": bool(analysis.terms) and " " not in analysis.terms,
        "length": {name: round(value, 5) for name, value in features.lengths(USUAL_WEIGHT).items()},
        "plain_length": {name: round(value, 5) for name, value in features.lengths(1.0).items()},
    }


def text_place(text: str) -> int:
    """What a text is looked up and ordered by."""
    return place_of(text, len(text))


def number_of(text: str) -> int:
    return int(text_id(text), 16) >> 1


def short_key(wording_key: int) -> int:
    """53 bits, which is what survives the server's arithmetic in doubles."""
    return wording_key >> 10


def length_origin(key: int) -> int:
    """A span's length is kept added to this, so that a query can sort by the length that goes with one key."""
    return key >> LENGTH_BITS << LENGTH_BITS


def letter_pairs(text: str) -> list[str]:
    """What `find` recalls by. A text that holds another has all of its pairs, in any script."""
    return [first + second for first, second in pairwise(letters(text))]


def letters(text: str) -> str:
    """In lower case, and with nothing that the server would split at."""
    lower = text.lower().replace(" ", "_")
    return lower if lower.isprintable() else "".join([each if each.isprintable() else "_" for each in lower])


def candidate_of(document: Document) -> Candidate:
    return Candidate(document["text"], document["terms"], document["meaning"])


def entry_of(document: Document) -> Entry:
    provenance = dict(document.get("provenance", ()))
    return Entry.from_json({"rank": 1, **document, "provenance": provenance})  # Format 1 has no ranks.


def stored_of(document: Document) -> Stored:
    return document["id"][-ID_LENGTH:], entry_of(document)


def spans_of(document: Document) -> dict[int, Located]:
    """By `short_key`."""
    spans = zip(document["wording_keys"], document["wording_starts"], document["wording_lengths"], strict=True)
    return {key: Located(document["text"], start, start + length - length_origin(key)) for key, start, length in spans}


def manifest_of(fields: dict[str, Any]) -> Manifest:
    if fields["format"] > 1:
        return Manifest.from_json(fields)
    lexicon = Lexicon(
        tuple(map(tuple, json.loads(fields["synonyms"]))),
        tuple(json.loads(fields["protected"])),
        zlib.decompress(b64decode(fields["user_dictionary"])),
    )
    return Manifest((Side(fields["language"], fields["dictionary"], fields["rules"]),), lexicon, format=1)
