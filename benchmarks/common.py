"""What the benchmarks share: reading a corpus, timing, and the peers."""

import gzip
import re
import sys
import time

IIKAE = [sys.executable, "-m", "iikae"]


def read_lines(path):
    """The sentences of a UTF-8 text file, or the first column of a TSV file below its header."""
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt", encoding="utf-8", newline="\n") as file:
        lines = [line.split("\t")[0].strip() for line in file]
    return [line for line in lines[".tsv" in str(path) :] if line]


def read_corpus_texts(paths):
    return list(dict.fromkeys(text for path in paths for text in read_lines(path)))


def best_seconds(function, repeats=3, clock=time.perf_counter):
    best = float("inf")
    for _ in range(repeats):
        started = clock()
        function()
        best = min(best, clock() - started)
    return best


def sudachi_alone():
    """The floor: a function that tokenises texts and reads nothing of the result."""
    from sudachipy import Dictionary

    tokenize = Dictionary().tokenizer().tokenize

    def tokenize_all(texts):
        for text in texts:
            tokenize(text)

    return tokenize_all


def bare_tokenizer(lang):
    """Text to words, as a peer's user would do it: Sudachi's normalised forms, or else words in lower case."""
    if lang != "ja":
        words = re.compile(r"\w" if lang == "zh" else r"\w+")
        return lambda text: words.findall(text.lower())
    from sudachipy import Dictionary

    tokenize = Dictionary().tokenizer().tokenize
    return lambda text: [morpheme.normalized_form() for morpheme in tokenize(text)]


class Bm25Peer:
    """bm25s on its numba back end, with one thread."""

    def __init__(self, texts, lang="ja"):
        import bm25s

        self._words = bare_tokenizer(lang)
        self._index = bm25s.BM25(backend="numba")
        self._index.index([self._words(text) for text in texts], show_progress=False)

    def search(self, inputs, top=1):
        """For each input, the numbers of its best texts."""
        queries = [self._words(text) or [""] for text in inputs]
        return self._index.retrieve(queries, k=top, show_progress=False, n_threads=1).documents
