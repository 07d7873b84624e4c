import random
from dataclasses import replace

import numpy as np
import pytest
import sacrebleu

from iikae.smt import mert
from iikae.smt.arrays import Ragged, offsets
from iikae.smt.decoder import Beam, Derivations, decode
from iikae.smt.nbest import add_features
from iikae.smt.options import UNKNOWN_WORDS
from tests.smt.grammar import entries


def every_path(options, length, limit, path=(), covered=frozenset(), end=0):
    """Under Moses's two rules: no longer jump, and the first gap stays in reach."""
    gap = min(set(range(length + 1)) - covered)
    if gap == length:
        yield [*path, *[-1] * (length - len(path))]
    for option, (start, size) in enumerate(zip(options.starts.tolist(), options.lengths.tolist(), strict=True)):
        span = set(range(start, start + size))
        if not span & covered and abs(start - end) <= limit and (start == gap or start + size - gap <= limit):
            yield from every_path(options, length, limit, (*path, option), covered | span, start + size)


@pytest.mark.parametrize("seed", range(12))
def test_a_wide_search_lists_the_same_best_translations_as_trying_everything(model, seed):
    chance = np.random.default_rng(seed)
    words = model.prepare([entries(1, seed)[0].text.replace("the", "an" if seed % 3 == 0 else "the")])[0].words[:5]
    limit, language_model = seed % 5, model.tables.language_model
    options = replace(model, beam=Beam(candidates=2)).options(model.prepare([" ".join(words)])[0])
    weights = chance.normal(0.1, 0.3, len(model.weights))
    weights[UNKNOWN_WORDS] = 1
    paths = np.array(list(every_path(options, len(words), limit)))
    features = np.zeros((len(paths), len(weights)))
    add_features(language_model, options, paths, features)
    everything, best = Derivations(paths, features @ weights, features), {}
    translations = everything.words(options)
    for number in everything.scores.argsort():
        best[tuple(translations.row(number))] = everything.scores[number]

    found = decode(language_model, options, weights, Beam(limit, 2000, 20000), 20)
    assert len(found.scores) >= min(len(best), 5)
    assert found.scores == pytest.approx(sorted(best.values(), reverse=True)[: len(found.scores)], abs=1e-4)
    assert found.scores == pytest.approx(found.features @ weights, abs=1e-4)


@pytest.mark.parametrize("beam", [Beam(0, 1, 1), Beam(3, 2, 5), Beam(60, 1, 1), Beam(60)])
def test_any_beam_covers_each_word_of_a_long_sentence_once(model, beam):
    sentence = model.prepare([" ".join(entry.text for entry in entries(30, 5, tagged=True))])[0]
    options, weights = model.options(sentence), np.random.default_rng(0).normal(size=len(model.weights))
    found = decode(model.tables.language_model, options, weights, beam, 3)
    assert len(sentence.words) > 150
    assert found.scores == pytest.approx(found.features @ weights, abs=1e-2)
    for path in found.paths:
        spans = [range(options.starts[each], options.starts[each] + options.lengths[each]) for each in path[path >= 0]]
        assert sorted(place for span in spans for place in span) == list(range(len(sentence.words)))


def test_tuning_counts_bleu_as_sacrebleu_does():
    chance = random.Random(0)
    pairs = [[chance.choices(range(3), k=chance.randint(low, 12)) for low in (0, 3)] for _ in range(80)]
    counts = sum(mert.bleu_counts(Ragged.of([ours]), np.array(theirs, np.int32))[0] for ours, theirs in pairs)
    texts, references = ([" ".join(map(str, words)) for words in side] for side in zip(*pairs, strict=True))
    assert mert.bleu(counts) == pytest.approx(sacrebleu.corpus_bleu(texts, [references], tokenize="none").score)


@pytest.mark.parametrize("seed", range(5))
def test_the_line_search_is_exact(seed):
    chance = np.random.default_rng(seed)
    starts = offsets(chance.integers(1, 40, 30))
    scores = chance.normal(size=starts[-1]).astype(np.float32)
    slopes = (5 * chance.normal(size=starts[-1])).round(seed).astype(np.float32)  # Rounding makes lines parallel.
    counts = chance.integers(1, 9, (starts[-1], 9)).astype(np.int32)
    edges, values = mert.bleu_along(scores, slopes, counts, starts)
    assert len(values) > 20
    for step in chance.uniform(edges[0], edges[-1], 100):
        lists = np.split(scores + step * slopes.astype(float), starts[1:-1])
        chosen = starts[:-1] + [each.argmax() for each in lists]
        assert values[edges.searchsorted(step) - 1] == pytest.approx(mert.bleu(counts[chosen].sum(0)))


def test_tuning_recovers_from_bad_weights(model, trainer):
    words = model.tables.target_words
    sentences = [(model.options(pair.source), words.encode(pair.target)) for pair in trainer.tuning]
    weights, rounds = model.weights.copy(), []
    weights[:8] = -0.1
    tuned = mert.tune(model.tables.language_model, sentences, weights, model.beam, workers=2, report=rounds.append)
    assert float(rounds[0].split()[-1]) + 30 < tuned.bleu
    assert tuned.weights[UNKNOWN_WORDS] == 1
