"""The inputs of an experiment."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from iikae.entries import Skipped
from iikae.errors import CorpusError
from iikae.evaluation.provenance import Stated
from iikae.indexer.readers import ReadOptions, read_corpus


class Inputs(NamedTuple):
    texts: Sequence[str]
    stated: Stated
    skipped: Sequence[Skipped] = ()


def read_inputs(path: str, language: str, options: ReadOptions, size: int | None = None, seed: int = 0) -> Inputs:
    """The distinct sentences of a corpus file, or a sample of them."""
    units = list(read_corpus([path], language, options))
    texts = list(dict.fromkeys(unit.text for unit in units if not isinstance(unit, Skipped)))
    skipped = [unit for unit in units if isinstance(unit, Skipped)]
    if not texts:
        raise CorpusError(f"{path} holds no inputs" + (f": {skipped[0].reason}" if skipped else ""))
    stated: Stated = {"input_file": path, "distinct_inputs": len(texts), "skipped_inputs": len(skipped) or None}
    if size is not None and size < len(texts):
        texts = sample(texts, size, seed)
        stated |= {"sample": size, "seed": seed}
    return Inputs(texts, stated, skipped)


def sample(texts: Sequence[str], size: int, seed: int) -> list[str]:
    """A larger sample holds every smaller one, whatever the order of the texts, so no judgement is wasted."""
    return sorted(texts, key=lambda text: blake2b(f"{seed} {text}".encode(errors="replace")).digest())[:size]
