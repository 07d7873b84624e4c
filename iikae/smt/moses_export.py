"""An input's context-scored tables, for an unmodified Moses.

Moses gives a phrase pair the same scores everywhere. So each word of the input becomes its own token,
`sentence_position`, and the tables are keyed on those.
"""

import gzip
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

import numpy as np

from iikae.errors import CorpusError
from iikae.smt.arpa import arpa_lines
from iikae.smt.arrays import Array
from iikae.smt.language_model import RESERVED
from iikae.smt.model import Model, Result
from iikae.smt.moses_format import SEPARATOR, escape
from iikae.smt.options import (
    DISTORTION,
    LANGUAGE,
    OWN,
    PHRASES,
    REORDERING,
    TABLE,
    UNKNOWN_PENALTY,
    UNKNOWN_WORDS,
    WORDS,
)
from iikae.smt.text import Source

_GROUPS = {
    "LM0": slice(LANGUAGE, LANGUAGE + 1),
    "Distortion0": slice(DISTORTION, DISTORTION + 1),
    "LexicalReordering0": slice(REORDERING, OWN),
    "WordPenalty0": slice(WORDS, WORDS + 1),
    "PhrasePenalty0": slice(PHRASES, PHRASES + 1),
    "TranslationModel0": slice(TABLE, None),
}
_INI = """[input-factors]
0

[mapping]
0 T 0

[distortion-limit]
{distortion_limit}

[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
PhraseDictionaryMemory name=TranslationModel0 num-features={width} path=phrase-table.gz {factors} table-limit={limit}
LexicalReordering name=LexicalReordering0 num-features=6 type=wbe-msd-bidirectional-fe-allff {factors} path={reordering}
Distortion
KENLM name=LM0 factor=0 path=lm.arpa order={order}

# The scores of TranslationModel0: {names}
[weight]
UnknownWordPenalty0= 1
{weights}
"""
_REORDERING_TABLE = "reordering-table.gz"


def n_best_line(number: int, result: Result) -> str:
    return f" {SEPARATOR} ".join(
        [str(number), escape(result.text), " ".join(_named(result.features)), f"{result.score:.7g}"]
    )


def export(model: Model, texts: Sequence[str], folder: Path) -> None:
    """The folder appears whole or not at all."""
    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CorpusError(f"{folder} is in use; name a new or empty folder")
    folder.parent.mkdir(parents=True, exist_ok=True)
    sentences = model.prepare(texts)
    words = [word if word in RESERVED else escape(word) for word in model.tables.target_words.words]
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".export-") as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        with _created(draft / "phrase-table.gz") as phrases, _created(draft / _REORDERING_TABLE) as reordering:
            for number, sentence in enumerate(sentences):
                for pair, scores, turns in _rows(model, number, sentence, words):
                    phrases.write(f"{pair} {SEPARATOR} {_numbers(scores)}\n")
                    reordering.write(f"{pair} {SEPARATOR} {_numbers(turns)}\n")
        for name, lines in (
            ("input.txt", (" ".join(_tokens(number, sentence)) for number, sentence in enumerate(sentences))),
            ("words.txt", (escape(" ".join(sentence.words)) for sentence in sentences)),
            ("lm.arpa", arpa_lines(model.tables.ngrams, words)),
            ("moses.ini", [_ini(model)]),
        ):
            with _created(draft / name) as file:
                file.writelines(f"{line}\n" for line in lines)
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)


def _created(path: Path) -> TextIO:
    if path.suffix == ".gz":
        return gzip.open(path, "wt", 3, encoding="utf-8", newline="\n")
    return path.open("w", encoding="utf-8", newline="\n")


def _tokens(number: int, sentence: Source) -> list[str]:
    return [f"{number}_{place}" for place in range(len(sentence.words))]


def _rows(model: Model, number: int, sentence: Source, words: list[str]) -> Iterator[tuple[str, Array, Array]]:
    """Moses would copy an unknown word's token, so the word gets a row, and a last score carries its penalty."""
    if not sentence.words:
        return
    options, tokens = model.options(sentence), _tokens(number, sentence)
    copied = options.features[:, UNKNOWN_WORDS - OWN] != 0
    scores = np.exp(np.column_stack([options.features[:, TABLE - OWN :], -1.0 * copied])).tolist()
    turns = np.exp(options.reordering.astype(np.float64)).tolist()
    for option, (start, length) in enumerate(zip(options.starts.tolist(), options.lengths.tolist(), strict=True)):
        target = (
            [escape(sentence.words[start])] if copied[option] else [words[id] for id in options.targets.row(option)]
        )
        yield " ".join([*tokens[start : start + length], SEPARATOR, *target]), scores[option], turns[option]


def _ini(model: Model) -> str:
    weights = [*model.weights, -UNKNOWN_PENALTY * model.weights[UNKNOWN_WORDS]]
    return _INI.format(
        distortion_limit=model.beam.distortion_limit,
        width=len(weights) - TABLE,
        factors="input-factor=0 output-factor=0",
        limit=model.beam.table_limit,
        reordering=_REORDERING_TABLE,
        order=len(model.tables.ngrams.order_starts) - 1,
        names=", ".join([*model.feature_names[TABLE:], "copied word"]),
        weights="\n".join(_named(weights)),
    )


def _named(values: Sequence[float]) -> list[str]:
    return [f"{name}= {_numbers(values[columns])}" for name, columns in _GROUPS.items()]


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value:.7g}" for value in values)
