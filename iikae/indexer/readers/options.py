"""What a user can say about a file, where the file does not say it itself."""

from dataclasses import dataclass

from iikae.errors import UsageError

FORMATS = ("text", "tsv", "csv", "xlsx", "jsonl", "tmx", "xliff", "po")


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None  # One of FORMATS. By default the extension decides, or else the content.
    encoding: str | None = None
    source_column: str | None = None  # A header, a JSON key, or a column's number from 1.
    target_columns: tuple[str, ...] = ()
    target_lang: str | None = None  # The language of translations that the file leaves unnamed.
    header: bool | None = None
    sheet: str | None = None
    parallel: bool = False  # The files are line-aligned translations of each other.

    def __post_init__(self) -> None:
        if self.format is not None and self.format not in FORMATS:
            raise UsageError(f"unknown format {self.format!r}; choose from {', '.join(FORMATS)}")
