"""An embedding cache beside `safe`, on labelled pairs. Needs sentence-transformers.

python -m benchmarks.embeddings --pairs ja:FILE en:FILE ... --plot docs/embeddings.png
"""

import argparse
import time

import numpy as np
from matplotlib.figure import Figure
from sentence_transformers import SentenceTransformer

from benchmarks.report import markdown
from iikae.evaluation.judgements import read_pairs
from iikae.retriever import compare_many

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
THRESHOLDS = (0.8, 0.9, 0.95, 0.98, 0.99, 0.995)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", nargs="+", required=True, metavar="LANG:FILE")
    parser.add_argument("--sample", type=int, default=1000, help="the most pairs to take from one file")
    parser.add_argument("--plot")
    arguments = parser.parse_args()
    model, labels, cosines, verdicts = SentenceTransformer(MODEL), [], [], []
    seconds = {"safe": 0.0, "MiniLM": 0.0}
    for lang, _, path in (each.partition(":") for each in arguments.pairs):
        pairs = list(read_pairs(path))
        pairs = pairs[:: -(-len(pairs) // arguments.sample)]
        labels += [pair.substitutable for pair in pairs]
        list(compare_many([("1", "2")], lang))  # Loads the language.
        started = time.process_time()
        verdicts += [each.accepted for each in compare_many([pair[:2] for pair in pairs], lang)]
        halfway = time.process_time()
        sides = [model.encode([pair[side] for pair in pairs], normalize_embeddings=True) for side in (0, 1)]
        cosines += (sides[0] * sides[1]).sum(1).tolist()
        seconds["safe"] += halfway - started
        seconds["MiniLM"] += time.process_time() - halfway
    accepted = {"safe": np.array(verdicts)} | {f"MiniLM, {least}": np.array(cosines) >= least for least in THRESHOLDS}
    same = np.array(labels)
    shares = {name: (own[same].mean(), (~same)[own].mean()) for name, own in accepted.items()}
    micros = {name: each / len(labels) / 2 * 1e6 for name, each in seconds.items()}
    rows = [
        (name, f"{answered:.1%}", f"{wrong:.1%}", f"{micros[name.partition(',')[0]]:,.0f}")
        for name, (answered, wrong) in shares.items()
    ]
    print(f"{same.sum():,} pairs say the same, and {(~same).sum():,} do not.")
    print(markdown(("", "Same pairs answered", "Answers that are wrong", "CPU µs for each sentence"), rows))
    if arguments.plot:
        _plot(shares, micros, arguments.plot)


def _plot(shares, micros, path):
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    safe, *cache = np.array(list(shares.values())) * 100
    axes.plot(*np.transpose(cache), ".--", label=f"MiniLM at each cosine, {micros['MiniLM']:,.0f} µs a sentence")
    axes.plot(*safe, "o", label=f"iikae safe, {micros['safe']:,.0f} µs a sentence")
    for least, point in zip(THRESHOLDS, cache, strict=True):
        axes.annotate(least, point, xytext=(3, -11), textcoords="offset points")
    axes.set(xlabel="Pairs that say the same and are answered, %", ylabel="Answers that are wrong, %")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    main()
