"""Queries on the embedded store beside the peers: seconds for each input, analysis included."""

import re
import subprocess
import sys
from functools import partial
from itertools import islice
from statistics import median

from benchmarks.common import IIKAE, Bm25Peer, bare_tokenizer, best_seconds, sudachi_alone
from benchmarks.peers import RapidFuzzPeer, TantivyPeer
from benchmarks.spoken import FILLERS, spoken
from iikae import PreEditor, Retriever, Settings

_ROUNDS = 5
_SLOW_PEER_INPUTS = {"tantivy": 200, "RapidFuzz": 20}
_BARE_START = {
    "ja": "import numpy, sys, typer, sudachipy; sudachipy.Dictionary().tokenizer().tokenize(sys.argv[1])",
    "en": "import numpy, sys, typer, simplemma; [simplemma.lemmatize(w, 'en') for w in sys.argv[1].split()]",
}
_SOME_DUTCH = "Morgen vroeg komt een grote groep gasten naar ons kleine hotel, dus zet alvast koffie en brood klaar."
_DIGITS = re.compile(r"\d+")


def instant_engine(texts):
    """As near to no time as gives outputs with no flaw."""
    return [" ".join([_SOME_DUTCH[: len(text.encode())], *_DIGITS.findall(text)]) for text in texts]


def in_process(store, texts, inputs, lang):
    """Every job has inputs of its own in every round, so that none meets a cache that its inputs have warmed."""
    safe, paper = Retriever(store), Retriever(store, "paper")
    whole, fuzzy = Retriever(store, Settings(slots=False)), Retriever(store, Settings.of("paper", search="open"))
    editor, language = PreEditor(instant_engine, store, to="nl"), safe.language
    bm25, words = Bm25Peer(texts, lang), bare_tokenizer(lang)
    ours = {
        "safe rewrite": lambda own: list(safe.rewrite(own)),
        "safe rewrite, no slots": lambda own: list(whole.rewrite(own)),
        "paper rewrite": lambda own: list(paper.rewrite(own)),
        "open top 5": lambda own: list(fuzzy.retrieve_many(own, 5)),
        "safe calls": lambda own: list(map(safe.retrieve, own)),
        "tidy": lambda own: list(map(language.tidy, own)),
        "translate": lambda own: list(editor.translate_many(own)),
    }
    peers = {
        "bm25s": bm25.search,
        "bm25s top 5": partial(bm25.search, top=5),
        "bm25s calls": lambda own: [bm25.search([text], 5) for text in own],
        "tokenizer": sudachi_alone() if lang == "ja" else lambda own: list(map(words, own)),
    }
    size, unseen = max(len(inputs) // (len(ours) * (_ROUNDS + 1)), 1), iter(inputs)
    times = {name: [] for name in ours | peers}
    # The jobs take turns, which spreads a busy moment of the machine over all of them.
    for _ in range(_ROUNDS + 1):
        for name, job in ours.items():
            own = list(islice(unseen, size))
            if name == "tidy" and lang in FILLERS:  # Clean text would leave it nothing to do.
                own = [spoken(text, lang) for text in own]
            times[name].append(best_seconds(partial(job, own), 1) / size)
        for name, job in peers.items():  # They keep no cache.
            times[name].append(best_seconds(partial(job, own), 1) / size)
    seconds = {name: median(rounds[1:]) for name, rounds in times.items()}  # The first round loads and compiles.
    for name, peer in (("tantivy", TantivyPeer), ("RapidFuzz", RapidFuzzPeer)):
        sample = inputs[: _SLOW_PEER_INPUTS[name]]
        seconds[name] = best_seconds(partial(peer(texts, lang).search, sample), 1) / len(sample)
    return seconds


def command_line(store, inputs, lang, folder):
    """Whole commands, start-up included. Each is a new process, and no line comes twice."""
    (folder / "inputs.txt").write_text("\n".join(inputs), encoding="utf-8")

    def seconds(*arguments, repeats=1):
        return best_seconds(partial(subprocess.run, arguments, stdout=subprocess.DEVNULL, check=True), repeats)

    rewrite = (*IIKAE, "rewrite", "--store", store, "--input", folder / "inputs.txt")
    return {
        "bare start": seconds(sys.executable, "-c", _BARE_START.get(lang, "import numpy, typer"), inputs[0], repeats=3),
        "safe start": seconds(*IIKAE, "retrieve", "--store", store, "--", inputs[0], repeats=3),
        "CLI one core": seconds(*rewrite, "--workers", "1") / len(inputs),
        "CLI all cores": seconds(*rewrite) / len(inputs),
    }
