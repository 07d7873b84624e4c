"""Puts a text of several sentences back together from their substitutes."""

import unicodedata
from collections.abc import Sequence

from iikae.errors import SentenceError
from iikae.language import Language, Sentence

_COMMAS = ("、", ",", "，")


def reassemble(
    original: Sentence, pieces: Sequence[str], substitutes: Sequence[str | None], language: Language
) -> str | None:
    """The text with each piece replaced where it can be; None if none can, or the whole would say something else."""
    # A lead-in such as はい、 stays as it is, and does not by itself make a substitute.
    leads_in = pieces[0].rstrip().endswith(_COMMAS)
    substitutes = [None, *substitutes[1:]] if leads_in else substitutes
    if not any(substitutes):
        return None
    parts = []
    for number, (piece, substitute) in enumerate(zip(pieces, substitutes, strict=True), 1):
        sentence = piece.strip()
        if substitute is not None and number < len(pieces) and len(language.split(f"{substitute} {sentence}")) < 2:
            # Stored without a full stop, it would run on into the next sentence.
            substitute = substitute.removesuffix(_closing_marks(substitute)) + _closing_marks(sentence)
        parts.append(piece if substitute is None else piece.replace(sentence, substitute, 1))
    text = "".join(parts)
    try:
        return text if language.difference(original.meaning, language.analyze(text).meaning) is None else None
    except SentenceError:
        return None


def _closing_marks(text: str) -> str:
    end = len(text)
    while end and unicodedata.category(text[end - 1]) == "Po":
        end -= 1
    return text[end:]
