"""How often each tool's top hit keeps the meaning, on labelled pairs."""

from benchmarks.common import Bm25Peer
from benchmarks.peers import RapidFuzzPeer, TantivyPeer
from iikae import Indexer, Retriever
from iikae.indexer.readers import read_table


def top_hits(paths, lang, folder):
    """For each tool: the inputs whose top hit is labelled the same in meaning, and those where it is labelled not.

    Each file's candidates are one corpus, and its inputs are the queries. A hit with no label counts as neither.
    """
    counts = {}
    for path in paths:
        rows = [row.cells for row in read_table(path, ("input", "candidate", "substitutable"))]
        labels = {(row["input"], row["candidate"]): row["substitutable"] for row in rows}
        texts = sorted({candidate for _, candidate in labels})
        inputs = sorted({text for text, _ in labels} - set(texts))
        with Indexer(folder / "pairs", lang) as indexer:
            indexer.add(texts, replace=True)
        hits = {}
        for preset in ("safe", "paper"):
            with Retriever(folder / "pairs", preset) as retriever:
                hits[f"iikae {preset}"] = [result.substitute for result in retriever.retrieve_many(inputs, 1)]
        for name, peer in (("bm25s", Bm25Peer), ("tantivy", TantivyPeer), ("RapidFuzz", RapidFuzzPeer)):
            hits[name] = [texts[found[0]] if len(found) else None for found in peer(texts, lang).search(inputs)]
        for name, found in hits.items():
            verdicts = [labels.get(pair) for pair in zip(inputs, found, strict=True)]
            right, wrong = counts.get(name, (0, 0))
            counts[name] = right + verdicts.count("yes"), wrong + verdicts.count("no")
    return counts
