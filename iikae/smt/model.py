"""A phrase-based model: everything needed to translate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from iikae.language.base import MAX_SENTENCE_LENGTH
from iikae.smt.arrays import Array, Vocabulary
from iikae.smt.corpus import Languages
from iikae.smt.decoder import Beam, decode, in_threads
from iikae.smt.features import GIVEN_TAGS, Feature, tag_feature
from iikae.smt.igtree import IGTree
from iikae.smt.language_model import UNKNOWN, LanguageModel, Ngrams
from iikae.smt.options import (
    FEATURE_NAMES,
    LANGUAGE,
    OWN,
    TABLE,
    UNKNOWN_WORDS,
    Candidates,
    Options,
    Spans,
    gather,
    likeliest,
    matching_spans,
)
from iikae.smt.parsing import Parser, derived_tags
from iikae.smt.phrases import SCORE_NAMES, PhraseTable
from iikae.smt.similarity import GramIndex, Origins, similarity_features
from iikae.smt.supertags import classify, tag_codes
from iikae.smt.text import Source, capitalised, folded, is_literal

_DOUBTFUL = -5.5  # The log score per word at which confidence is a half. Most held-out sentences score above it.


class Result(NamedTuple):
    text: str  # Empty for a text with no words, or with more than MAX_SENTENCE_LENGTH characters.
    confidence: float
    unknown: tuple[str, ...] = ()  # Words copied for want of a translation.
    score: float = 0.0
    features: tuple[float, ...] = ()  # Unweighted, in the order of `Model.feature_names`.


@dataclass(frozen=True)
class Tables:
    """What every set of features shares."""

    source_words: Vocabulary
    target_words: Vocabulary
    phrases: PhraseTable
    score_names: tuple[str, ...]
    max_length: int
    ngrams: Ngrams
    language_model: LanguageModel


@dataclass(frozen=True)
class Context:
    """The context features, and what they remember of the training sentences."""

    features: tuple[Feature, ...] = ()
    origins: Origins | None = None
    indexes: Mapping[int, GramIndex] = field(default_factory=dict)
    tree: IGTree | None = None
    parser: Parser | None = None


@dataclass(frozen=True)
class Model:
    """Safe to share between threads."""

    languages: Languages
    tables: Tables
    context: Context
    weights: Array
    beam: Beam

    @property
    def source_language(self) -> str | None:
        return self.languages.source

    @property
    def target_language(self) -> str | None:
        return self.languages.target

    @property
    def feature_names(self) -> list[str]:
        context = [column for feature in self.context.features for column in feature.columns]
        return [*FEATURE_NAMES, *self.tables.score_names, *context]

    def translate(self, texts: Sequence[str], workers: int | None = None) -> list[Result]:
        return [results[0] for results in self.n_best(texts, 1, workers)]

    def n_best(self, texts: Sequence[str], count: int, workers: int | None = None) -> list[list[Result]]:
        """Up to `count` distinct translations of each text, the best first."""
        return in_threads(lambda sentence: self.results(sentence, count), self.prepare(texts), workers)

    def prepare(self, texts: Sequence[str]) -> list[Source]:
        """Tokenised, and tagged if a feature needs that."""
        tokenizer, tagged = self.languages.source_tokenizer, self.languages.tagged
        sentences = [tokenizer.source(text if len(text) <= MAX_SENTENCE_LENGTH else "", tagged) for text in texts]
        feature = tag_feature(self.context.features)
        if not feature or feature.kind == GIVEN_TAGS or not self.context.parser:
            return sentences
        parses = zip(sentences, self.context.parser.parse(sentences), strict=True)
        return [each._replace(tags=derived_tags(feature.kind, each, tokens)) for each, tokens in parses]

    def results(self, sentence: Source, count: int = 1, options: Options | None = None) -> list[Result]:
        if not sentence.words:
            return [Result("", 0.0)]
        options = options or self.options(sentence)
        found = decode(self.tables.language_model, options, self.weights, self.beam, count)
        return [self._result(sentence, options, *each) for each in zip(*found, strict=True)]

    def options(self, sentence: Source) -> Options:
        tables, context = self.tables, self.context
        words = self._word_ids(sentence)
        spans, candidates, columns = self.candidates(sentence, self.beam.candidates, words)
        if context.origins:
            measures = [feature for feature in context.features if not feature.uses_tags]
            columns = (
                similarity_features(measures, context.indexes, context.origins, words, spans, candidates) + columns
            )
        copies = tables.target_words.encode(sentence.words, UNKNOWN)
        return gather(tables.phrases, tables.language_model, spans, candidates, columns, copies)

    def candidates(self, sentence: Source, limit: int, words: Array = None) -> tuple[Spans, Candidates, list[Array]]:
        """The pairs that fit each span, with their tag features if the model has any."""
        table, feature = self.tables.phrases, tag_feature(self.context.features)
        spans = matching_spans(table, self._word_ids(sentence) if words is None else words, self.tables.max_length)
        if not feature or not self.context.tree:
            return spans, likeliest(table, spans, limit), []
        tags = tag_codes([sentence.tags or ()])
        return spans, *classify(self.context.tree, table, spans, tags, limit, feature.variant == "smooth")

    def _word_ids(self, sentence: Source) -> Array:
        """Each unknown word has a negative id of its own. A literal counts as unknown, so that it is copied."""
        words = folded(sentence.words) if self.languages.source else sentence.words
        ids, known = self.tables.source_words.ids, self.languages.tokenized
        return np.array(
            [ids[word] if word in ids and (known or not is_literal(word)) else ~words.index(word) for word in words],
            np.int32,
        )

    def _result(self, sentence: Source, options: Options, path: Array, score: float, features: Array) -> Result:
        words, unknown, vocabulary = [], [], self.tables.target_words.words
        for option in path[path >= 0].tolist():
            if options.features[option, UNKNOWN_WORDS - OWN]:
                words.append(word := sentence.words[options.starts[option]])
                if any(map(str.isalpha, word)) and not is_literal(word):
                    unknown.append(word)
            else:
                words += [vocabulary[word] for word in options.targets.row(option).tolist()]
        if not self.languages.tokenized and not sentence.words[0][0].islower():
            words = capitalised(words)
        confidence = _confidence(features, len(sentence.words), len(words), len(unknown))
        text = self.languages.target_tokenizer.join(words)
        return Result(text, confidence, tuple(dict.fromkeys(unknown)), float(score), tuple(features.tolist()))


def _confidence(features: Array, source_size: int, target_size: int, unknown: int) -> float:
    """Fluency and faithfulness per word, squashed, times the share of known words. It ranks; it is no probability."""
    fluency = features[LANGUAGE] / (target_size + 1)
    faithfulness = np.minimum(features[TABLE : TABLE + len(SCORE_NAMES)], 0).mean() / source_size
    return float((1 - unknown / source_size) * (1 + np.tanh((fluency + faithfulness - _DOUBTFUL) / 2)) / 2)
