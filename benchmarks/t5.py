"""t5-small from English into German, as a `python:` engine. Needs torch and transformers.

The model translates some 30 sentences a second, so its outputs are kept between runs.
"""

import os
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

MODEL = "google-t5/t5-small"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "iikae-benchmarks" / "t5-small.sqlite"
_BATCH_SIZE = 32


@cache
def _load():
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    return AutoTokenizer.from_pretrained(MODEL), AutoModelForSeq2SeqLM.from_pretrained(MODEL)


def uncached(sentences):
    tokenizer, model = _load()
    prompts = [f"translate English to German: {sentence}" for sentence in sentences]
    batch = tokenizer(prompts, return_tensors="pt", padding=True)
    # Room enough for any real translation; a loop ends sooner this way.
    tokens = model.generate(**batch, max_new_tokens=3 * batch["input_ids"].shape[1], num_beams=1)
    return tokenizer.batch_decode(tokens, skip_special_tokens=True)


def translate(sentences):
    CACHE.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(CACHE, timeout=60, isolation_level=None)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS outputs (source TEXT PRIMARY KEY, target TEXT)")
        known = dict(db.execute("SELECT * FROM outputs"))
        new = sorted(set(sentences).difference(known), key=len)
        for start in range(0, len(new), _BATCH_SIZE):
            batch = new[start : start + _BATCH_SIZE]
            pairs = list(zip(batch, uncached(batch), strict=True))
            db.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", pairs)
            known.update(pairs)
    return [known[sentence] for sentence in sentences]
