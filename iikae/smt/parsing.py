"""Tags from a dependency parse, for users who have no supertagger. They are not the paper's CCG or LTAG tags."""

import json
import os
import subprocess
import sys
import threading
import weakref
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from iikae.errors import EngineError, UsageError
from iikae.parallel import batched
from iikae.smt.text import Source

_PIPELINES = {"en": "en_core_web_sm", "ja": "ja_ginza"}
_ARGUMENTS = {
    *("nsubj", "nsubjpass", "csubj", "csubjpass", "expl"),
    *("obj", "dobj", "iobj", "dative", "pobj", "obl"),
    *("attr", "acomp", "oprd", "ccomp", "xcomp", "pcomp", "prt", "agent"),
}
_BATCH = 256


class Token(NamedTuple):
    end: int
    part: str
    relation: str
    head: int


def parser_name(language: str | None, given: str | None = None) -> str:
    name = given or os.environ.get("IIKAE_PARSER") or _PIPELINES.get((language or "").partition("-")[0])
    if not name:
        raise UsageError(f"name a spaCy pipeline for {language} with --parser")
    return str(Path(name).resolve()) if Path(name).is_dir() else name


class Parser:
    """A spaCy pipeline in a process of its own, since GiNZA needs an older SudachiPy than iikae does.

    The interpreter comes from the environment alone: a model folder must never say what program to run.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._start()

    def parse(self, sentences: Sequence[Source]) -> list[list[Token]]:
        parses: list[list[Token]] = []
        with self._lock:
            if self._process.poll() is not None:
                self._start()
            for batch in batched(sentences, _BATCH):
                parses += [list(map(Token._make, tokens)) for tokens in self._ask([each.text for each in batch])]
        return parses

    def _start(self) -> None:
        python = os.environ.get("IIKAE_PARSER_PYTHON") or sys.executable
        # -P keeps this package's folder, with its `text` and `model`, off the child's import path.
        command = [python, "-P", str(Path(__file__).with_name("parser_process.py")), self.name]
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True
            )
        except OSError as error:
            raise EngineError(f"cannot run {python}, which IIKAE_PARSER_PYTHON names: {error.strerror}") from error
        self._stop = weakref.finalize(self, _stop, self._process)
        if problem := self._ask(None):
            self._stop()
            raise EngineError(
                f"cannot load the parser {self.name}: {problem.splitlines()[0].rstrip('.')}; install it with "
                "iikae's extra `parser`, or set IIKAE_PARSER_PYTHON to a Python that has it"
            )

    def _ask(self, texts: list[str] | None) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            if texts is not None:
                print(json.dumps(texts), file=self._process.stdin, flush=True)
            return json.loads(self._process.stdout.readline())
        except (OSError, ValueError) as error:
            self._stop()
            raise EngineError(f"the parser {self.name} stopped without an answer") from error


def _stop(process: "subprocess.Popen[str]") -> None:
    with suppress(OSError), process:
        process.kill()


def derived_tags(kind: str, sentence: Source, tokens: Sequence[Token]) -> list[str]:
    """A tag for each word: that of the parser's token in which the word ends.

    A `frame`, like a CCG category, is a part of speech with the arguments it takes on each side: `VERB\\nsubj/dobj`.
    A `role`, like an LTAG tree, also says how the word attaches, and on which side its head is: `NOUN:dobj<`.
    """
    tags = [token.part for token in tokens]
    if kind == "role":
        for place, token in enumerate(tokens):
            tags[place] += f":{token.relation}{'<' * (token.head < place)}{'>' * (token.head > place)}"
    for place, token in enumerate(tokens):
        if token.relation in _ARGUMENTS:
            tags[token.head] += ("\\" if place < token.head else "/") + token.relation
    ends, end, found = [token.end for token in tokens], 0, []
    for word in sentence.words:
        if (start := sentence.text.find(word, end)) >= 0:
            end = start + len(word)
        found.append(tags[min(bisect_right(ends, end - 1), len(tags) - 1)])
    return found
