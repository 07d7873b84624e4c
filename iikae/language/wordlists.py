"""A language's word lists: tab-separated files in a folder, in which `#` starts a comment line."""

import re
import zlib
from pathlib import Path

_COUNTING_LINE = re.compile(r"^ *(?!#|why:|same:|one-way:|different:|tidy:|terms:)(\S.*)", re.MULTILINE)


class WordLists:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def rows(self, name: str) -> list[list[str]]:
        lines = (self._folder / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
        return [line.split("\t") for line in lines if line and not line.startswith("#")]

    def words(self, name: str) -> frozenset[str]:
        """Every cell of the file."""
        return frozenset(word for row in self.rows(name) for word in row)

    def heads(self, name: str) -> dict[str, str]:
        """Every cell after the first of its row, with that first cell."""
        return {word: head for head, *words in self.rows(name) for word in words}

    def fingerprint(self, version: int) -> str:
        """The version of a language's code with a checksum of its lists and rules, less comments and examples."""
        contents = [(path.stem, self.rows(path.stem)) for path in sorted(self._folder.glob("*.tsv"))]
        rules = [path.read_text(encoding="utf-8") for path in sorted(self._folder.parent.glob("*/*.rules"))]
        text = f"{contents!a}{[_COUNTING_LINE.findall(text) for text in rules]}"
        return f"{version}.{zlib.crc32(text.encode()):08x}"
