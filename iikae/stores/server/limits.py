"""How much a sentence must share with the input to reach a score, in a form that the server can skip by.

The server counts matching clauses, and leaps over the sentences that have too few. So each of the input's bigrams (for
the overlap `words`, each of its words) gets votes in rough proportion to its weight, and a clause for each vote.
"""

from math import inf

from iikae.stores.server.features import Features


def heavy_votes(light: float) -> int:
    """The votes of a term that has a content word. Any other has one."""
    return 2 if light <= 0.5 else 1


def score_limits(features: Features, overlap: str, light: float) -> list[float]:
    """The most that a sentence can score with 1, 2 and so on of the input's votes. For `both`, one with a bigram."""
    lengths, content = features.lengths(light), len(features.content_words) + len(features.content_repeats)
    if overlap == "words":
        shares = _heaviest_shares(content, len(features.function_words), light)
    else:
        shares = _heaviest_shares(len(features.heavy_bigrams), len(features.light_bigrams), light)
    own = lengths[overlap]
    if overlap != "both":
        return [2 * shared / (own + shared) for shared in shares]
    words = lengths["words"]
    factor = max(_word_factor(own, words, light), _word_factor(own, content, 1.0))
    return [min(factor * shared**0.5, 2 / (own / (words * shared) ** 0.5 + 1)) if shared else 0.0 for shared in shares]


def _heaviest_shares(heavy_terms: int, light_terms: int, light: float) -> list[float]:
    each, shares = heavy_votes(light), []
    for votes in range(1, each * heavy_terms + light_terms + 1):
        heavy = min(heavy_terms, votes // each)
        shares.append(heavy + light * min(light_terms, votes - each * heavy))
    return shares


def _word_factor(own_length: float, most_shared: float, lightest: float) -> float:
    """The most that 2·sqrt(c1) / (Li + Lc) can be, for a sentence whose lightest word weighs `lightest`.

    Its bigrams weigh at least all its other words, so Lc >= c1 - lightest. The ratio then peaks at c1 = Li - lightest.
    """
    peak = own_length - lightest
    shared = min(most_shared, peak)
    return 2 * shared**0.5 / (peak + shared) if peak > 0 else inf
