"""Phrase-based translation beside Thot's decoder: BLEU, and sentences a CPU second, trained on the same pairs.

python -m benchmarks.smt [PAIRS TEST_PAIRS --lang en] [--thot-python PYTHON] [--features LIST]...

PYTHON has `sil-machine[thot]`. iikae is timed from text to text; Thot is given its words and timed on decoding alone.
With no files, the pairs come from a small made-up grammar.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from hashlib import sha256
from pathlib import Path

from benchmarks.common import best_seconds
from iikae.evaluation.mt_metrics import gain
from iikae.evaluation.smt import word_scorer
from iikae.indexer.readers import read_corpus
from iikae.smt.corpus import Skips, tokenized_pairs
from iikae.smt.features import DEFAULT_FEATURES, features_name, parse_features
from iikae.smt.text import folded
from iikae.smt.training import Recipe, Trainer


def run_thot(python, cache, reordering, pairs, test):
    texts = {
        "source.txt": "\n".join(" ".join(folded(pair.source.words)) for pair in pairs),
        "target.txt": "\n".join(" ".join(folded(pair.target)) for pair in pairs),
    }
    folder = Path(cache, sha256(repr((texts, reordering)).encode()).hexdigest()[:16])
    folder.mkdir(parents=True, exist_ok=True)
    texts["inputs.txt"] = "\n".join(" ".join(folded(pair.source.words)) for pair in test)
    for name, text in texts.items():
        (folder / name).write_text(text + "\n", "utf-8")
    command = [python, "-P", Path(__file__).with_name("smt_thot.py"), folder, str(reordering)]
    subprocess.run(command, check=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    return json.loads((folder / "result.json").read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", metavar="PAIRS TEST_PAIRS")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--features", action="append", help=f"Default: {DEFAULT_FEATURES}. The baseline always runs.")
    parser.add_argument("--thot-python")
    parser.add_argument("--thot-cache", help="A folder that keeps Thot's models, which are slow to train.")
    parser.add_argument("--thot-reordering", type=int, default=0, help="Thot's non-monotonicity; 0 is its default.")
    arguments = parser.parse_args()
    if arguments.files:
        entries, test_entries = (list(read_corpus([path], arguments.lang)) for path in arguments.files)
    else:
        from tests.smt.grammar import entries as made_up

        entries, test_entries = made_up(3000, seed=1), made_up(500, seed=2)

    systems = [(), *map(parse_features, arguments.features or [DEFAULT_FEATURES])]
    started = time.process_time()
    trainer = Trainer(entries, None, Recipe(arguments.lang, workers=1), [each for one in systems for each in one])
    table_seconds = time.process_time() - started
    test = tokenized_pairs(test_entries, trainer.languages, Skips())
    texts, tokenizer = [pair.source.text for pair in test], trainer.languages.target_tokenizer
    scorer = word_scorer([pair.target for pair in test], trainer.languages)
    print(f"{len(trainer.pairs):,} training, {len(trainer.tuning):,} tuning and {len(test):,} test pairs")
    print("system\tBLEU\tgain\tsentences/s\ttime to baseline's\tCPU s to train and tune")
    baseline = None

    def show(name, translations, seconds, training_seconds):
        nonlocal baseline
        bleu = scorer.score([" ".join(tokenizer.words(text)) for text in translations]).bleu
        baseline = baseline or (bleu, seconds)
        speed = f"{len(test) / seconds:,.0f}\t{seconds / baseline[1]:.2f}\t{training_seconds:,.0f}"
        print(f"{name}\t{bleu.value:.2f}\t{gain(baseline[0], bleu).difference}\t{speed}", flush=True)

    for features in systems:
        started = time.process_time()
        model = trainer.tuned(features)[0]
        training_seconds = table_seconds + time.process_time() - started
        translations = [result.text for result in model.translate(texts, 1)]
        seconds = best_seconds(lambda model=model: model.translate(texts, 1), clock=time.process_time)
        if parser := model.context.parser:  # Its process is not in this one's CPU time.
            sentences = [pair.source for pair in test]
            seconds += best_seconds(lambda parser=parser, sentences=sentences: parser.parse(sentences))
        show(f"iikae {features_name(features)}", translations, seconds, training_seconds)
    if arguments.thot_python:
        with tempfile.TemporaryDirectory() as scratch:
            cache, pairs = arguments.thot_cache or scratch, trainer.pairs + trainer.tuning
            thot = run_thot(arguments.thot_python, cache, arguments.thot_reordering, pairs, test)
        show("Thot", map(tokenizer.join, thot["translations"]), thot["seconds"], thot["training_seconds"])


if __name__ == "__main__":
    main()
