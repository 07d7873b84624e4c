"""Loads a phrase-based Moses model from its text files. Whatever iikae would score differently is refused."""

import gzip
import os
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from iikae.errors import EngineError
from iikae.smt.arpa import read_arpa
from iikae.smt.arrays import Array, Ragged, Vocabulary, find, offsets, run_starts, span_keys
from iikae.smt.corpus import Languages
from iikae.smt.decoder import Beam
from iikae.smt.language_model import LanguageModel
from iikae.smt.model import Context, Model, Tables
from iikae.smt.moses_format import LOWEST_SCORE, SEPARATOR, unescape
from iikae.smt.options import DISTORTION, LANGUAGE, OWN, PHRASES, REORDERING, TABLE, UNKNOWN_WORDS, WORDS
from iikae.smt.phrases import PhraseTable
from iikae.smt.search import MAX_DISTORTION

# Where each feature's weights go.
_COLUMNS = {
    **dict.fromkeys(("KENLM", "SRILM", "IRSTLM"), LANGUAGE),
    "Distortion": DISTORTION,
    "LexicalReordering": REORDERING,
    "WordPenalty": WORDS,
    "PhrasePenalty": PHRASES,
    "UnknownWordPenalty": UNKNOWN_WORDS,
    "PhraseDictionaryMemory": TABLE,
}
_MAX_PHRASE_LENGTH = 20
_POPS_PER_HYPOTHESIS = 20  # Moses scores every extension; this is enough to find what it finds.


class _Feature(NamedTuple):
    settings: dict[str, str]
    weights: list[float]


class _Rows(NamedTuple):
    sources: Ragged
    targets: Ragged
    scores: Array


def load(ini: Path) -> Model:
    with _lines(ini) as lines:
        sections = _sections(lines)
        features = _features(sections)
        paths = {
            column: _located(ini, features[column].settings.get("path", ""))
            for column in (LANGUAGE, TABLE, REORDERING)
            if column in features
        }
        limit, stack = (
            int(sections.get(name, [usual])[0]) for name, usual in (("distortion-limit", -1), ("stack", 200))
        )
        table_limit = int(features[TABLE].settings.get("table-limit", 20))
        distortion = limit if 0 <= limit <= MAX_DISTORTION else MAX_DISTORTION
        beam = Beam(distortion, stack, stack * _POPS_PER_HYPOTHESIS, 1 << 30, table_limit or 1 << 30)
    width = len(features[TABLE].weights)
    weights = np.zeros(TABLE + width)
    for column, feature in features.items():
        weights[column : column + len(feature.weights)] = feature.weights

    with _lines(paths[LANGUAGE]) as lines:
        ngrams, target_words = read_arpa(lines)
    source_words = Vocabulary()
    with _lines(paths[TABLE]) as lines:
        rows = _rows(lines, source_words, target_words, width)
    reordering = np.zeros((len(rows.scores), OWN - REORDERING), np.float32)
    if REORDERING in paths:
        with _lines(paths[REORDERING]) as lines:
            turns = _rows(lines, source_words, target_words, OWN - REORDERING)
        keys, firsts = np.unique(_pair_keys(turns), return_index=True)
        places = find(keys, _pair_keys(rows))
        reordering[places >= 0] = turns.scores[firsts[places[places >= 0]]]

    source_keys = _keys(rows.sources)
    order = np.lexsort((-rows.scores @ weights[TABLE:], source_keys))
    order = order[rows.sources.lengths[order] <= _MAX_PHRASE_LENGTH]
    starts = run_starts(source_keys[order])
    table = PhraseTable(
        source_keys[order[starts[:-1]]], starts, rows.targets.take(order), rows.scores[order], reordering[order]
    )
    names = tuple(f"table score {number}" for number in range(1, width + 1))
    longest = int(rows.sources.lengths[order].max(initial=1))
    source, target = (_unescaped(words) for words in (source_words, target_words))
    tables = Tables(source, target, table, names, longest, ngrams, LanguageModel.of(ngrams))
    return Model(Languages(None, None, tokenized=True), tables, Context(), weights, beam)


@contextmanager
def _lines(path: Path) -> Iterator[Iterator[str]]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            yield iter(file)
    except UnicodeDecodeError as error:
        raise EngineError(f"{path} is not UTF-8 text; iikae reads Moses's text files, not its binary ones") from error
    except (ValueError, OSError, EOFError, zlib.error) as error:
        raise EngineError(f"cannot load {path}: {error}") from error


def _sections(lines: Iterator[str]) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = defaultdict(list)
    name = ""
    for line in lines:
        line = line.partition("#")[0].strip()
        if line.startswith("["):
            name = line.strip("[]")
        elif line:
            sections[name].append(line)
    return dict(sections)


def _features(sections: dict[str, list[str]]) -> dict[int, _Feature]:
    if sections.get("input-factors", ["0"]) != ["0"]:
        raise ValueError("factored models are not supported")
    listed = (line.partition("=") for line in sections.get("weight", ()))
    weights = {name.strip(): [float(value) for value in values.split()] for name, _, values in listed}
    features: dict[int, _Feature] = {}
    for line in sections.get("feature", ()):
        kind, *fields = line.split()
        settings = {key: value for key, _, value in (field.partition("=") for field in fields)}
        if (column := _COLUMNS.get(kind)) is None:
            raise ValueError(f"{kind} is not supported; these are: {', '.join(_COLUMNS)}")
        if column in features:
            raise ValueError(f"a second {kind} is not supported")
        if any(value != "0" for key, value in settings.items() if key.endswith("factor")):
            raise ValueError("factored models are not supported")
        if column == REORDERING and (
            "msd-bidirectional-fe" not in (type := settings.get("type", "")) or "hier" in type
        ):
            raise ValueError(f"reordering of type {type!r} is not supported; msd-bidirectional-fe is")
        name = settings.get("name", f"{kind}0")
        found = weights.get(name, [1.0] if column == UNKNOWN_WORDS else [])
        expected = {REORDERING: OWN - REORDERING, TABLE: int(settings.get("num-features", len(found)))}.get(column, 1)
        if not found or len(found) != expected or not np.isfinite(found).all():
            raise ValueError(f"[weight] must give {name} {expected or 'its'} weights")
        features[column] = _Feature(settings, found)
    if LANGUAGE not in features or TABLE not in features:
        raise ValueError("its [feature] section must name a language model and a phrase table")
    return features


def _located(ini: Path, name: str) -> Path:
    """Models are moved about with their old paths inside, so a file of that name beside the ini will do."""
    path = ini.parent / os.path.expandvars(name)
    for place in (path, ini.parent / path.name):
        for candidate in (place, Path(f"{place}.gz")):
            if candidate.is_file():
                return candidate
    raise ValueError(f"there is no file {name!r}")


def _rows(lines: Iterator[str], source_words: Vocabulary, target_words: Vocabulary, width: int) -> _Rows:
    """Adds new words to the vocabularies."""
    sides = [(vocabulary, array("i"), array("i")) for vocabulary in (source_words, target_words)]
    scores = array("d")
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        fields = [field.split() for field in line.split(SEPARATOR, 3)[:3]]
        if len(fields) < 3 or not fields[0] or len(fields[2]) != width:
            raise ValueError(f"line {number:,} is not `source ||| target ||| scores`, with {width} scores")
        for words, (vocabulary, ids, lengths) in zip(fields, sides, strict=False):
            ids.extend(map(vocabulary.add, words))
            lengths.append(len(words))
        scores.extend(map(float, fields[2]))
    values = np.array(scores).reshape(-1, width)
    if not (np.isfinite(values) & (values >= 0)).all():
        raise ValueError("its scores must be probabilities, not logs")
    sources, targets = (Ragged(np.array(ids, np.int32), offsets(lengths)) for _, ids, lengths in sides)
    return _Rows(sources, targets, np.log(np.maximum(values, np.exp(LOWEST_SCORE))).astype(np.float32))


def _keys(phrases: Ragged) -> Array:
    return span_keys(phrases.values, phrases.starts[:-1], phrases.lengths)


def _pair_keys(rows: _Rows) -> Array:
    return _keys(rows.sources) * 31 + _keys(rows.targets)


def _unescaped(vocabulary: Vocabulary) -> Vocabulary:
    """Input may come escaped or not; output is plain."""
    vocabulary.words = [unescape(word) for word in vocabulary.words]
    vocabulary.ids = {word: number for number, word in enumerate(vocabulary.words)} | vocabulary.ids
    return vocabulary
