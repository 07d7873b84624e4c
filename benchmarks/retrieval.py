"""Queries on the embedded store beside the peers: seconds for each input, analysis included."""

import subprocess
import sys
from functools import partial

from benchmarks.common import IIKAE, Bm25Peer, best_seconds, sudachi_alone
from benchmarks.peers import RapidFuzzPeer, TantivyPeer
from iikae import Retriever, Settings

_ROUNDS = 5
_SLOW_PEER_INPUTS = {"tantivy": 200, "RapidFuzz": 30}
_MANY_LINES = 100_000  # Enough for a second core to pay for its start.
_BARE_START = {
    "ja": "import numpy, sys, typer, sudachipy; sudachipy.Dictionary().tokenizer().tokenize(sys.argv[1])",
    "en": "import numpy, sys, typer, simplemma; [simplemma.lemmatize(w, 'en') for w in sys.argv[1].split()]",
}


def in_process(store, texts, inputs, lang):
    safe, paper, fuzzy = (Retriever(store, each) for each in ("safe", "paper", Settings.of("paper", search="open")))
    bm25 = Bm25Peer(texts, lang)
    passages = [safe.language.joiner.join(inputs[at : at + 4]) for at in range(0, len(inputs), 4)]
    jobs = {
        "bm25s": partial(bm25.search, inputs),
        "bm25s top 5": partial(bm25.search, inputs, 5),
        "bm25s passages": partial(bm25.search, passages),
        "open top 5": lambda: list(fuzzy.retrieve_many(inputs, 5)),
    }
    if lang == "ja":
        jobs["Sudachi"] = partial(sudachi_alone(), inputs)
    for name, retriever in (("safe", safe), ("paper", paper)):
        jobs[f"{name} rewrite"] = lambda retriever=retriever: list(retriever.rewrite(inputs))
        jobs[f"{name} passages"] = lambda retriever=retriever: list(retriever.rewrite(passages))
        jobs[f"{name} batch"] = lambda retriever=retriever: list(retriever.retrieve_many(inputs))
        jobs[f"{name} calls"] = lambda retriever=retriever: [retriever.retrieve(text) for text in inputs]
    seconds = {name: value / len(inputs) for name, value in _take_turns(jobs, _ROUNDS).items()}
    for name, peer in (("tantivy", TantivyPeer), ("RapidFuzz", RapidFuzzPeer)):
        sample = inputs[:: -(-len(inputs) // _SLOW_PEER_INPUTS[name])]
        seconds[name] = best_seconds(partial(peer(texts, lang).search, sample), 2) / len(sample)
    return seconds


def command_line(store, inputs, lang, folder):
    """Whole commands, start-up included."""
    lines = inputs * -(-_MANY_LINES // len(inputs))
    (folder / "many.txt").write_text("\n".join(lines), encoding="utf-8")

    def command(*arguments):
        return partial(subprocess.run, arguments, stdout=subprocess.DEVNULL, check=True)

    def iikae(name, *arguments):
        return command(*IIKAE, name, "--store", store, *arguments)

    starts = {"bare start": command(sys.executable, "-c", _BARE_START[lang], inputs[0])}
    long_runs = {"CLI one core": iikae("rewrite", "--input", folder / "many.txt", "--workers", "1")}
    long_runs["CLI all cores"] = iikae("rewrite", "--input", folder / "many.txt")
    for preset in ("safe", "paper"):
        starts[f"{preset} start"] = iikae("retrieve", "--preset", preset, "--", inputs[0])
    return _take_turns(starts, _ROUNDS) | {name: each / len(lines) for name, each in _take_turns(long_runs, 2).items()}


def _take_turns(jobs, rounds):
    """Each job's best time. Taking turns spreads a busy moment of the machine over all of them."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            best[name] = min(best[name], best_seconds(job, 1))
    return best
