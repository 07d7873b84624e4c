"""Thot's side of benchmarks.smt. It runs under its own interpreter, since sil-machine pins an old urllib3.

FOLDER holds source.txt, target.txt and inputs.txt, tokenised. A model already trained there is used again.
"""

import json
import sys
import time
from pathlib import Path

from machine.corpora import TextFileTextCorpus
from machine.translation.thot import ThotSmtModelTrainer, ThotSmtParameters, ThotWordAlignmentModelType
from machine.translation.thot.thot_utils import load_smt_decoder, load_smt_model


def main(folder, non_monotonicity):
    aligner, record = ThotWordAlignmentModelType.HMM, folder / "trained.json"
    parameters = ThotSmtParameters(str(folder / "tm" / "table"), str(folder / "lm" / "target.lm"), non_monotonicity)
    if not record.exists():
        corpus = TextFileTextCorpus(folder / "source.txt").align_rows(TextFileTextCorpus(folder / "target.txt"))
        with ThotSmtModelTrainer(aligner, corpus, parameters) as trainer:
            trainer.train()
            trainer.save()
            weights = list(map(float, trainer.parameters.model_weights))
        record.write_text(json.dumps({"weights": weights, "training_seconds": time.process_time()}))
    trained = json.loads(record.read_text())
    parameters.model_weights = trained["weights"]
    model = load_smt_model(aligner, parameters)
    decoder = load_smt_decoder(model, parameters)
    inputs = (folder / "inputs.txt").read_text("utf-8").splitlines()
    started = time.process_time()
    translations = [list(decoder.translate(text).target) for text in inputs]
    result = trained | {"seconds": time.process_time() - started, "translations": translations}
    (folder / "result.json").write_text(json.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
