"""The server's score must bound the true one, at any size of input and of tie."""

import json
import random

import numpy as np
import pytest
from elasticsearch import dsl

from iikae import Entry
from iikae.language import Lexicon
from iikae.retriever.rerank import rank, search_for, top_matches
from iikae.retriever.settings import Settings
from iikae.retriever.similarity import similarity
from iikae.stores.base import Analysis, Candidate, Record
from iikae.stores.manifest import Manifest
from iikae.stores.server import ServerStore, limits, queries, shortlist
from iikae.stores.server.features import features_of

CONTENT = [f"c{number}*" for number in range(8)] + ["𠮷" * 300 + "*", "𠮷" * 301 + "*", "a_b*", "a#2*"]
FUNCTION = ["f0", "f1", "f2", "f0#2", "a", "b*_f0"]


def sentence(chance, most):
    return chance.choices(CONTENT + FUNCTION * 2, k=chance.randint(1, most))


def store_terms(url, sentences):
    entries = [Entry(f"text {number}") for number in range(len(sentences))]
    stored = [Candidate(entry.text, " ".join(terms), "\t\t") for entry, terms in zip(entries, sentences, strict=True)]
    records = [Record(e.id, e, [Analysis(0, e.text, 7, *own[1:], ())]) for e, own in zip(entries, stored, strict=True)]
    store = ServerStore(url)
    store.write(Manifest.of(["en"], Lexicon()), [records])
    return store, stored


def content(terms):
    return {term for term in terms if term.endswith("*")}


def is_candidate(terms, candidate):
    own = content(candidate.terms.split())
    return candidate.terms and own <= content(terms) and bool(own) == bool(content(terms))


def test_the_decay_lies_above_the_reciprocal():
    ratios = np.linspace(0, 100, 1_000_001)
    assert np.all(shortlist.FADING * np.exp(-ratios / shortlist.REACH) + shortlist.LASTING >= 1 / (1 + ratios) - 1e-12)


def test_every_score_bounds_the_true_one_and_only_candidates_match(url, name, http):
    chance = random.Random(4)
    _, stored = store_terms(url, [sentence(chance, chance.choice([1, 4, 25])) for _ in range(150)] + [[]])
    inputs = [sentence(chance, chance.choice([1, 3, 30])) for _ in range(40)]
    inputs += [CONTENT + [f"x{n}*" for n in range(extra)] + sentence(chance, 30) for extra in (60, 480, 700, 1500)]
    inputs.append(chance.choices(FUNCTION, k=1500))
    for terms in inputs:
        for scope in ("subset", "open"):
            measure, weight = chance.choice(["ngram", "ngram", "set", "dice2"]), chance.choice([0.1, 0.4, 0.6, 0.8, 1])
            settings = Settings(measure, weight, scope)
            hope = chance.choice([0, 0.2, 0.35, 0.5, 0.8])
            query, candidates_only, left_out = shortlist.shortlist_query(terms, search_for(settings, ()), (), 0, hope)
            assert dsl.Q(query).to_dict().keys() == query.keys()  # The DSL refuses a kind of query that it lacks.
            hits = http.post(f"/{name}/_search", json={"query": query, "size": 200}).json()["hits"]["hits"]
            bounds = {hit["_source"]["text"]: hit["_score"] * shortlist.SLACK for hit in hits}
            scores = similarity(terms, [candidate.terms.split() for candidate in stored], measure, weight)
            for candidate, score in zip(stored, scores, strict=True):
                if score > 0 if scope == "open" else is_candidate(terms, candidate):
                    assert bounds.get(candidate.text, left_out) >= score and left_out <= hope + 1e-9
                elif scope == "subset" and candidates_only:
                    assert candidate.text not in bounds


def test_ties_and_scans_go_past_a_page(url, monkeypatch):
    monkeypatch.setattr(queries, "PAGE", 40)
    store, stored = store_terms(url, [["c0*", "f0"]] * 300 + [["c0*", "f1", "c1*"]] * 30)
    inputs = [["c0*", "f0"], ["f1", "c0*"], ["c0*", "f0", *(f"x{number}*" for number in range(1200))]]
    with store.read() as found:
        assert sorted(found.with_keys([7], (), 400)[0]) == sorted(found.near_keys([7], (), 400)[0]) == sorted(stored)
        ids = [entry.id for entry in found.scan()]
        assert ids == sorted(set(ids)) and len(ids) == found.census().sentences == 330
        settings = Settings.of("paper")
        expected = rank(inputs, [stored[:300]] * len(inputs), settings)
        assert top_matches(found, inputs, search_for(settings, ()), settings, 3) == [each[:3] for each in expected]


@pytest.mark.parametrize("preset", ["safe", "paper"])
def test_the_explained_query_runs_as_printed(filled, http, run, preset):
    outcome = run("retrieve", "切符をなくしました", "--explain", "--preset", preset, "--store", filled)
    request, body = outcome.stdout.split("\n", 1)
    hits = http.request(*request.split(), json=json.JSONDecoder().raw_decode(body)[0]).json()["hits"]["hits"]
    assert [hit["_source"]["text"] for hit in hits] == ["切符をなくしました。"]


def test_no_sentence_scores_above_the_limit_of_its_votes():
    chance = random.Random(9)
    for _ in range(400):
        terms, light = [*sentence(chance, 9), "f0"], chance.choice([0.1, 0.4, 0.5, 0.8, 1])
        near = [[*chance.sample(terms, chance.randint(1, len(terms))), chance.choice(terms)] for _ in range(30)]
        own = features_of(terms)
        score_limits = [0, *limits.score_limits(own, "both", light)]
        assert score_limits == sorted(score_limits)
        for other, score in zip(map(features_of, near), similarity(terms, near, "ngram", light), strict=True):
            votes = limits.heavy_votes(light) * len({*own.heavy_bigrams} & {*other.heavy_bigrams})
            votes += len({*own.light_bigrams} & {*other.light_bigrams})
            assert score <= score_limits[votes] + 1e-9
