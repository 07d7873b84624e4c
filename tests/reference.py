"""The measures and the paper's search, written the slow and obvious way, to check the real ones against."""

from collections import Counter
from math import sqrt


def is_content(term):
    return term.endswith("*")


def grams(terms, order):
    return Counter(zip(*(terms[start:] for start in range(order)), strict=False))


def weigh(counts, light):
    return sum(count * (1 if any(map(is_content, gram)) else light) for gram, count in counts.items())


def dice(left, right, order, light=1):
    left, right = grams(left, order), grams(right, order)
    return 2 * weigh(left & right, light) / (weigh(left + right, light) or 1)


def ngram(left, right, light):
    if min(len(left), len(right)) < 2:
        return dice(left, right, 1, light)
    common = [weigh(grams(left, order) & grams(right, order), light) for order in (1, 2)]
    precision, recall = (
        sqrt(common[0] / weigh(grams(side, 1), light) * common[1] / weigh(grams(side, 2), light))
        for side in (right, left)
    )
    return 2 * precision * recall / (precision + recall or 1)


def sequence(left, right, light):
    row = [0] * (len(right) + 1)
    for word in left:
        above, row = row, [0]
        for at, other in enumerate(right):
            matched = above[at] + (1 if is_content(word) else light) if word == other else 0
            row.append(max(matched, above[at + 1], row[-1]))
    return 2 * row[-1] / (weigh(grams(left, 1) + grams(right, 1), light) or 1)


def cosine(left, right):
    def dot(first, second):
        return sum(second.count(word) for word in first)

    return dot(left, right) / (sqrt(dot(left, left) * dot(right, right)) or 1)


def meteor(left, right):
    words, bigrams = ((grams(left, order) & grams(right, order)).total() for order in (1, 2))
    if not words:
        return 0
    precision, recall = words / len(right), words / len(left)
    return 10 * precision * recall / (recall + 9 * precision) * (1 - 0.5 * (max(words - bigrams, 1) / words) ** 3)


def score(left, right, measure, light):
    match measure:
        case "ngram" | "sequence":
            return {"ngram": ngram, "sequence": sequence}[measure](left, right, light)
        case "set":
            return dice(left, right, 1, light)
        case "cosine" | "meteor":
            return {"cosine": cosine, "meteor": meteor}[measure](left, right)
    return dice(left, right, int(measure[-1]))


def scan(terms, corpus, settings, top):
    """The best (text, score) pairs of `corpus`, which maps texts to their terms."""
    wanted = set(filter(is_content, terms))
    light = settings.function_weight if settings.measure in ("ngram", "sequence", "set") else 1
    ranking = []
    for text, other in corpus.items():
        offered = set(filter(is_content, other))
        if not (terms and other):
            continue
        if settings.search == "subset" and not (offered <= wanted and (offered or not wanted)):
            continue
        value = score(terms, other, settings.measure, light)
        if value > 0 or settings.search == "subset":
            ranking.append((-round(value, 11), -round(dice(terms, other, 1, light), 11), text))
    return [(text, -value) for value, _, text in sorted(ranking)[:top]]
