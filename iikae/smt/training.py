"""From sentence pairs to tuned models. One alignment, table and language model serve any number of feature sets."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from iikae.entries import Entry, Skipped
from iikae.errors import CorpusError, UsageError
from iikae.smt import kneser_ney, mert
from iikae.smt.alignment import align
from iikae.smt.arrays import Array, Vocabulary
from iikae.smt.corpus import Languages, Pair, Skips, held_out, target_language, tokenized_pairs, without
from iikae.smt.decoder import Beam, in_threads
from iikae.smt.extraction import avoiding, extract, with_lone_words
from iikae.smt.features import GIVEN_TAGS, PARSER_TAGS, Feature, features_name, tag_feature
from iikae.smt.igtree import IGTree
from iikae.smt.language_model import RESERVED, LanguageModel
from iikae.smt.model import Context, Model, Tables
from iikae.smt.options import Options
from iikae.smt.parsing import Parser, Token, derived_tags, parser_name
from iikae.smt.phrases import SCORE_NAMES, score_phrases
from iikae.smt.similarity import ORDERS, GramIndex, Origins
from iikae.smt.supertags import tag_codes, train_classifier
from iikae.smt.text import Source, folded, is_literal, truecased

Report = Callable[[str], object]

MIN_TUNING = 10
_USUAL_LIMITS = (6, 20)  # Of distortion.
# Moses's starting point, in the order of FEATURE_NAMES and SCORE_NAMES.
_FIRST_WEIGHTS = (0.5, 0.3, *[0.3] * 6, -1.0, 0.2, 1.0, *[0.2] * 4)
_FIRST_CONTEXT_WEIGHT = 0.1


@dataclass(frozen=True)
class Recipe:
    """All that decides a model, but for the pairs and the features."""

    source_language: str = "ja"
    target_language: str | None = None  # None is the only one that the files have.
    tokenized: bool = False
    tagged: bool = False
    tuning_size: int = 1000  # How many pairs to hold out when none are given for tuning.
    max_phrase_length: int = 7
    order: int = 5
    parser: str | None = None
    distortion_limit: int | None = None  # None takes it from the alignments.
    workers: int | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.max_phrase_length <= 20 or not 2 <= self.order <= 6:
            raise UsageError("the longest phrase is 1 to 20 words, and the language model's order is 2 to 6")
        Beam(self.distortion_limit or 0)  # Checks it.


class Trainer:
    """Learns the shared tables when made; `tuned` then gives a model for a set of features."""

    def __init__(
        self,
        entries: Iterable[Entry | Skipped],
        tuning_entries: Iterable[Entry | Skipped] | None,
        recipe: Recipe,
        features: Sequence[Feature] = (),
        report: Report = lambda message: None,
    ) -> None:
        """`features` are all that will be asked for, so that a missing parser shows before the long work."""
        self.recipe, self.skips, self._report = recipe, Skips(), report
        kinds = {feature.kind for feature in features}
        self._parser = Parser(parser_name(recipe.source_language, recipe.parser)) if kinds & {*PARSER_TAGS} else None
        self._indexes: dict[int, GramIndex] = {}
        self._trees: dict[str, IGTree] = {}
        self._parses: dict[str, list[Token]] = {}
        self._tuning_options: tuple[str, list[tuple[Options, Array]]] | None = None

        report("reading and tokenising")
        items = list(entries)
        target = target_language(items, recipe.target_language)
        tagged = recipe.tagged or GIVEN_TAGS in kinds
        self.languages = Languages(recipe.source_language.lower().replace("_", "-"), target, recipe.tokenized, tagged)
        self.pairs, self.tuning = self._split(self._usable(items, "training"), tuning_entries)
        self._learn_tables()

    def tuned(self, features: Sequence[Feature], seed: int = 0) -> tuple[Model, float | None]:
        """The model, and its BLEU on the tuning pairs if there are enough to tune on."""
        model = self.untuned(features)
        if len(self.tuning) < MIN_TUNING:
            return model, None
        if not self._tuning_options or self._tuning_options[0] != features_name(features):
            sources = self.with_tags([pair.source for pair in self.tuning], features)
            references = [self.tables.target_words.encode(words) for words in self._cased(self.tuning)]
            options = in_threads(model.options, sources, self.recipe.workers)
            self._tuning_options = features_name(features), list(zip(options, references, strict=True))
        weights, score = mert.tune(
            self.tables.language_model,
            self._tuning_options[1],
            model.weights,
            model.beam,
            seed,
            self.recipe.workers,
            self._report,
        )
        return replace(model, weights=weights), score

    def untuned(self, features: Sequence[Feature]) -> Model:
        orders = sorted({order for feature in features for order in ORDERS.get(feature.kind, ())})
        self._indexes |= {order: GramIndex.of(self._source, order) for order in orders if order not in self._indexes}
        tags = tag_feature(features)
        context = Context(
            tuple(features),
            self._origins if orders else None,
            {order: self._indexes[order] for order in orders},
            self._tree(tags) if tags else None,
            self._parser if tags and tags.kind in PARSER_TAGS else None,
        )
        added = [_FIRST_CONTEXT_WEIGHT for feature in features for _ in feature.columns]
        return Model(self.languages, self.tables, context, np.array([*_FIRST_WEIGHTS, *added]), self._beam)

    def with_tags(self, sentences: list[Source], features: Sequence[Feature]) -> list[Source]:
        """Each text is parsed once, however many models want its tags."""
        feature = tag_feature(features)
        if not feature or feature.kind == GIVEN_TAGS or not self._parser:
            return sentences
        if new := list({each.text: each for each in sentences if each.text not in self._parses}.values()):
            self._report(f"parsing {len(new):,} sentences")
            self._parses.update(zip((each.text for each in new), self._parser.parse(new), strict=True))
        return [each._replace(tags=derived_tags(feature.kind, each, self._parses[each.text])) for each in sentences]

    def _usable(self, items: Iterable[Entry | Skipped], purpose: str) -> list[Pair]:
        skips = Skips()
        pairs = tokenized_pairs(items, self.languages, skips)
        if not pairs:
            first = "".join(f"; {source}:{line}: {reason}" for source, line, reason in skips.examples[:1])
            raise CorpusError(f"no pair into {self.languages.target} is usable for {purpose}{first}")
        self.skips.counts += skips.counts
        self.skips.examples += skips.examples
        return pairs

    def _split(self, pairs: list[Pair], given: Iterable[Entry | Skipped] | None) -> tuple[list[Pair], list[Pair]]:
        tuning = held_out(pairs, self.recipe.tuning_size) if given is None else self._usable(given, "tuning")
        if given is not None and len(without(pairs, tuning)) * 2 < len(pairs):
            self._report("warning: most training sentences are among the tuning pairs, so fewer are held out instead")
            tuning = held_out(tuning, min(self.recipe.tuning_size, len(pairs) // 10))
        if len(tuning) < MIN_TUNING:
            self._report(f"warning: tuning takes at least {MIN_TUNING} pairs, so the weights stay as they start")
            return pairs, []
        kept = without(pairs, tuning)
        if given is not None and len(kept) < len(pairs):
            self.skips.counts["also in the tuning pairs"] = len(pairs) - len(kept)
        return kept, tuning

    def _cased(self, pairs: list[Pair]) -> list[list[str]]:
        targets = [pair.target for pair in pairs]
        return targets if self.languages.tokenized else truecased(targets, [pair.target for pair in self.pairs])

    def _learn_tables(self) -> None:
        sources, targets = [folded(pair.source.words) for pair in self.pairs], self._cased(self.pairs)
        source_words = Vocabulary(chain.from_iterable(sources))
        target_words = Vocabulary(chain(RESERVED, chain.from_iterable(targets)))
        self._source, target = source_words.encode_all(sources), target_words.encode_all(targets)
        self._report(f"aligning {len(sources):,} pairs")
        links = align(sources, targets)
        limit = self.recipe.distortion_limit
        self._beam = Beam(int(np.clip(links.usual_jump(self._source), *_USUAL_LIMITS)) if limit is None else limit)
        self._report("extracting and scoring phrases")
        found = with_lone_words(
            extract(self._source, target, links, self.recipe.max_phrase_length), self._source, links
        )
        if not self.languages.tokenized:  # A placeholder or an address must only ever come from the input.
            found = avoiding(found, target, np.array([is_literal(word) for word in target_words.words]))
        if not len(found.source_starts):
            raise CorpusError("no words could be aligned; training needs more pairs")
        table, self._places, self._lengths = score_phrases(self._source, target, links, found)
        self._report("estimating the language model")
        ngrams = kneser_ney.estimate(target, len(target_words), self.recipe.order)
        longest = self.recipe.max_phrase_length
        self.tables = Tables(source_words, target_words, table, SCORE_NAMES, longest, ngrams, LanguageModel.of(ngrams))

    @cached_property
    def _origins(self) -> Origins:
        return Origins.of(self._places, self._source)

    def _tree(self, feature: Feature) -> IGTree:
        if feature.kind not in self._trees:
            sources = self.with_tags([pair.source for pair in self.pairs], [feature])
            self._report("growing the classifier")
            tags = tag_codes([source.tags or () for source in sources])
            self._trees[feature.kind] = train_classifier(self.tables.phrases, self._places, self._lengths, tags)
        return self._trees[feature.kind]
