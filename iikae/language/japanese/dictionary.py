"""Sudachi's dictionary, with the user's own words."""

import csv
import re
import unicodedata
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from sudachipy import Config, Dictionary
from sudachipy.errors import SudachiError

from iikae.errors import CorpusError

# Sudachi's default also drops a few kana in brackets after kanji, as a reading. That would turn 卵(なし) into 卵.
_INPUT_PLUGINS = [
    {"class": "com.worksap.nlp.sudachi.DefaultInputTextPlugin"},
    {
        "class": "com.worksap.nlp.sudachi.ProlongedSoundMarkPlugin",
        "prolongedSoundMarks": ["ー", "⁓", "〜", "〰"],
        "replacementSymbol": "ー",
    },
]
_PROPER_NOUN_ID = "4786"
_MOST_SHORT_CELLS = 3


def _package_folder() -> Path:
    spec = find_spec("sudachidict_core")
    assert spec and spec.origin, "iikae depends on sudachidict-core"
    return Path(spec.origin).parent


def dictionary_version() -> str:
    """From the name of the package's metadata folder: importing importlib.metadata would slow every start."""
    for folder in _package_folder().parent.glob("[Ss]udachi[Dd]ict_core-*.dist-info"):
        return f"sudachidict-core {folder.stem.partition('-')[2]}"
    from importlib.metadata import version

    return f"sudachidict-core {version('sudachidict-core')}"


def open_dictionary(user_dictionary: bytes) -> Dictionary:
    config = Config(system=str(_package_folder() / "resources" / "system.dic"), inputTextPlugin=_INPUT_PLUGINS)
    if not user_dictionary:
        return Dictionary(config)
    from tempfile import TemporaryDirectory

    # Sudachi maps the file into memory, so it may go once it is open.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "user.dic")
        path.write_bytes(user_dictionary)
        try:
            return Dictionary(config.update(user=[str(path)]))
        except SudachiError as error:
            reason = _one_line(error, path)
            raise CorpusError(f"Sudachi cannot load the user dictionary ({reason}); give its CSV source") from error


def compile_user_dictionary(rows: Iterable[list[str]]) -> bytes:
    """From rows in Sudachi's CSV format, or short rows that add a noun: word, reading, normalised form."""
    from tempfile import TemporaryDirectory

    from sudachipy.sudachipy import build_user_dic

    entries = [_full_row(row) for row in rows if any(map(str.strip, row))]
    if not entries:
        raise CorpusError("the user dictionary has no words")
    with TemporaryDirectory() as folder:
        source, compiled = Path(folder, "user.csv"), Path(folder, "user.dic")
        with source.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(entries)
        try:
            build_user_dic(system=_package_folder() / "resources" / "system.dic", lex=[source], output=compiled)
        except SudachiError as error:
            raise CorpusError(f"Sudachi cannot compile the user dictionary: {_one_line(error, source)}") from error
        return compiled.read_bytes()


def _full_row(row: list[str]) -> list[str]:
    if any(row[_MOST_SHORT_CELLS:]):
        return row
    word, reading, form = (cell.strip() for cell in [*row, "", ""][:_MOST_SHORT_CELLS])
    looked_up = unicodedata.normalize("NFKC", word).lower()
    part_of_speech = ["名詞", "固有名詞", "一般", "*", "*", "*"]
    costs = [_PROPER_NOUN_ID, _PROPER_NOUN_ID, "0"]
    return [looked_up, *costs, word, *part_of_speech, reading or word, form or word, *["*"] * 5]


def _one_line(error: SudachiError, path: Path) -> str:
    return re.sub(r"\s+", " ", str(error).replace(str(path), path.name))
