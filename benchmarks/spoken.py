"""Written sentences as a speech recogniser gives them: no capitals or marks, with fillers and repeats.

python -m benchmarks.spoken en < inputs.tsv > spoken.tsv    # changes the first column, and keeps the header
"""

import random
import re
import sys

FILLERS = {"en": ["uh", "um", "uhh", "er"], "ja": ["えーと", "えー", "あのー", "えっと"]}
_FILLER_SHARE, _REPEAT_SHARE = 0.12, 0.06  # Of the words, or of the phrases in Japanese.
_MARKS = re.compile(r"""[?!;"“”、。？！]|(?<!\d)[.,:]|[.,:](?!\d)""")
_JAPANESE_PHRASE = re.compile(r".+?(?:[はがをにで](?=[一-鿿ァ-ヶ])|$)")


def spoken(text, language, seed=0):
    chance = random.Random(f"{seed} {text}")
    if language == "ja":
        words = _JAPANESE_PHRASE.findall(_MARKS.sub("", text))
    else:
        words = _MARKS.sub(" ", re.sub(r"\b([ap])\.m\.", r"\1m", text.lower())).split()
    said = []
    for place, word in enumerate(words):
        if chance.random() < (0.5 if place == 0 else _FILLER_SHARE):
            said.append(chance.choice(FILLERS[language]))
        # A repeated number would be another number.
        repeats = place + 1 < len(words) and not re.search(r"\d", word) and chance.random() < _REPEAT_SHARE
        said += [word] * (1 + repeats)
    return ("" if language == "ja" else " ").join(said)


if __name__ == "__main__":
    sys.stdout.write(next(sys.stdin))
    for line in sys.stdin:
        text, tab, rest = line.rstrip("\n").partition("\t")
        print(spoken(text, sys.argv[1]) + tab + rest)
