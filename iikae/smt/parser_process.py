"""Runs a spaCy pipeline for `parsing`, under any interpreter that has one. It must import nothing of iikae.

Each line in is a JSON list of texts. Each line out has, for each text, its tokens as [end, part of speech, relation,
head]. The first line out says what went wrong in loading, or is null.
"""

import json
import sys


def main(name: str) -> None:
    answers, sys.stdout = sys.stdout, sys.stderr  # A pipeline may print.
    try:
        import spacy

        pipeline = spacy.load(name, exclude=["ner", "lemmatizer"])
        if not pipeline.has_pipe("parser"):
            raise ValueError("it has no dependency parser")
    except Exception as error:
        print(json.dumps(str(error)), file=answers, flush=True)
        return
    print("null", file=answers, flush=True)
    for line in sys.stdin:
        documents = pipeline.pipe(json.loads(line))
        parses = [[[each.idx + len(each), each.pos_, each.dep_, each.head.i] for each in doc] for doc in documents]
        print(json.dumps(parses), file=answers, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
