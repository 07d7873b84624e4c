"""The cost of English analysis, as a ratio to simplemma's own tokeniser and lemmatiser.

python -m benchmarks.english SENTENCES
"""

import subprocess
import sys
import time

import simplemma

from benchmarks.common import best_seconds, read_lines
from iikae.language import load_language

_START = "import time; started = time.process_time(); {}; print(time.process_time() - started)"
_FIRST_SENTENCE = {
    "simplemma": "import simplemma; simplemma.text_lemmatizer('The shops are shut.', 'en')",
    "iikae": "from iikae.language import load_language; load_language('en').analyze('The shops are shut.').meaning",
}


def main(path):
    texts, english = read_lines(path), load_language("en")
    tools = {
        "simplemma": lambda text: simplemma.text_lemmatizer(text, "en"),
        "iikae, words": english.analyze,
        "iikae, words and meaning": lambda text: english.analyze(text).meaning,
    }
    seconds = {}
    for name, tool in tools.items():
        seconds[name] = best_seconds(lambda tool=tool: sum(tool(text) is None for text in texts), 5, time.process_time)
        ratio = seconds[name] / seconds["simplemma"]
        print(f"{name}: {seconds[name] / len(texts) * 1e6:.0f} µs a sentence, {ratio:.1f} times simplemma's time")
    for name, code in _FIRST_SENTENCE.items():
        start = min(float(subprocess.check_output([sys.executable, "-c", _START.format(code)])) for _ in range(5))
        print(f"{name}: {start:.2f} s from import to the first sentence")


if __name__ == "__main__":
    main(*sys.argv[1:])
