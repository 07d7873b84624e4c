"""How entries and manifests are written on the server."""

import json
import zlib
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from iikae.entries import Entry, Translation, text_id
from iikae.language import CONTENT_MARK, Lexicon
from iikae.stores.base import Candidate, Manifest, Record
from iikae.stores.server.connection import json_line

USUAL_WEIGHT = 0.4  # The function weight of `length`; `plain_length` counts every word as 1.
NO_CONTENT = "(no content word)"
CANDIDATE_FIELDS = list(Candidate._fields)
ENTRY_FIELDS = ["id", "text", "translations", "tags", "source"]

_LONGEST_TERM = 48  # The server cuts a query's words at 255 UTF-16 units, and a bigram holds two terms.
_REMEMBERED_WORDS = 500_000


class Features(NamedTuple):
    """A sentence as sets. The second copy of `の` is `の#2`, so the size of an intersection is a clipped count."""

    content_words: list[str]  # Distinct, and without the mark.
    content_repeats: list[str]
    function_words: list[str]
    heavy_bigrams: list[str]
    light_bigrams: list[str]  # Of two function words.

    def lengths(self, function_weight: float) -> dict[str, float]:
        """The sentence's share of the denominator, for each of `Search.overlap`."""
        words = len(self.content_words) + len(self.content_repeats) + function_weight * len(self.function_words)
        bigrams = len(self.heavy_bigrams) + function_weight * len(self.light_bigrams)
        return {"both": (words * bigrams) ** 0.5, "words": words, "bigrams": bigrams}


def features_of(terms: Sequence[str]) -> Features:
    if terms and max(map(len, terms)) > _LONGEST_TERM:
        terms = [term[:24] + text_id(term) + term[-1] if len(term) > _LONGEST_TERM else term for term in terms]
    content = [term for term in terms if term[-1] == CONTENT_MARK]
    distinct = dict.fromkeys(content)
    heavy: list[str] = []
    light: list[str] = []
    for first, second in pairwise(terms):
        (heavy if first[-1] == CONTENT_MARK or second[-1] == CONTENT_MARK else light).append(f"{first}_{second}")
    return Features(
        [term[:-1] for term in distinct],
        [term for term in _numbered(content) if term not in distinct] if len(distinct) < len(content) else [],
        _numbered([term for term in terms if term[-1] != CONTENT_MARK]),
        _numbered(heavy),
        _numbered(light),
    )


def _numbered(items: list[str]) -> list[str]:
    if len(set(items)) == len(items):
        return items
    copies: dict[str, int] = {}
    numbered = []
    for item in items:
        copy = copies[item] = copies.get(item, 0) + 1
        numbered.append(f"{item}#{copy}" if copy > 1 else item)
    return numbered


def create_actions(batches: Iterable[Sequence[Record]]) -> Iterator[bytes]:
    """Bulk actions. Any two of a sentence's content words would find it; the rarest so far find the fewest others."""
    seen: Counter[str] = Counter()
    for batch in batches:
        if len(seen) > _REMEMBERED_WORDS:
            seen = Counter(dict(seen.most_common(_REMEMBERED_WORDS // 10)))
        analyses = [features_of(record.terms.split()) for record in batch]
        seen.update([word for features in analyses for word in features.content_words])
        for record, features in zip(batch, analyses, strict=True):
            rarest = sorted(features.content_words, key=seen.__getitem__)[:2]
            yield create_action(_document(record, features, rarest or [NO_CONTENT]))


def create_action(document: dict[str, Any]) -> bytes:
    return b'{"create":{"_id":"%s"}}\n%s' % (document["id"].encode(), json_line(document))


def delete_action(entry_id: str) -> bytes:
    return json_line({"delete": {"_id": entry_id}})


def _document(record: Record, features: Features, rarest: list[str]) -> dict[str, Any]:
    entry = record.entry
    return {
        "id": record.id,
        "text": entry.text,
        "translations": [{"text": text, "language": language} for text, language in entry.translations],
        "tags": entry.tags,
        "source": entry.source,
        "terms": record.terms,
        "meaning": record.meaning,
        "meaning_key": record.key,
        "content_words": features.content_words,
        "content_count": len(features.content_words),
        "other_words": features.function_words + features.content_repeats,
        "bigrams": features.heavy_bigrams + features.light_bigrams,
        "rarest_pair": " ".join(sorted(rarest)),
        "rarest_word": rarest[0],
        "one_word": bool(record.terms) and " " not in record.terms,
        "length": {name: round(value, 5) for name, value in features.lengths(USUAL_WEIGHT).items()},
        "plain_length": {name: round(value, 5) for name, value in features.lengths(1.0).items()},
    }


def candidate_of(document: dict[str, Any]) -> Candidate:
    return Candidate(document["text"], document["terms"], document["meaning"])


def entry_of(document: dict[str, Any]) -> Entry:
    translations = tuple(Translation(each["text"], each.get("language")) for each in document.get("translations", ()))
    return Entry(document["text"], translations, tuple(document.get("tags", ())), document["source"])


def pack_manifest(manifest: Manifest) -> dict[str, Any]:
    lexicon = manifest.lexicon
    return {
        "format": manifest.format,
        "language": manifest.language,
        "dictionary": manifest.dictionary,
        "rules": manifest.rules,
        "synonyms": json.dumps(lexicon.synonyms),
        "protected": json.dumps(lexicon.protected),
        "user_dictionary": b64encode(zlib.compress(lexicon.user_dictionary)).decode(),
    }


def unpack_manifest(packed: dict[str, Any]) -> Manifest:
    lexicon = Lexicon(
        tuple(map(tuple, json.loads(packed["synonyms"]))),
        tuple(json.loads(packed["protected"])),
        zlib.decompress(b64decode(packed["user_dictionary"])),
    )
    return Manifest(packed["language"], packed["dictionary"], packed["rules"], lexicon, packed["format"])
