"""The options that add the user's own words to a language."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from iikae.errors import CorpusError
from iikae.language import Lexicon

_PANEL = "Your own words"

SynonymsOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="A table with one group of synonyms a row.", rich_help_panel=_PANEL)
]
ProtectedOption = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Terms that match only themselves, one a line.", rich_help_panel=_PANEL),
]
UserDictOption = Annotated[
    str | None,
    typer.Option(
        metavar="FILE", help="A Sudachi user dictionary: its CSV, or a compiled .dic.", rich_help_panel=_PANEL
    ),
]


def amended(lexicon: Lexicon, synonyms: str | None, protected: str | None, user_dict: str | None) -> Lexicon:
    """The lexicon, with each part that has a file read from that file."""
    if synonyms is protected is user_dict is None:
        return lexicon
    from iikae.indexer.readers import read_lines, read_rows

    if synonyms is not None:
        groups = [tuple(filter(None, map(str.strip, row))) for row in read_rows(synonyms)]
        if lone := next((group for group in groups if len(group) == 1), None):
            raise CorpusError(f"{synonyms}: {lone[0]} has no synonym; put a tab or a comma between a group's words")
        lexicon = replace(lexicon, synonyms=tuple(filter(None, groups)))
    if protected is not None:
        lexicon = replace(lexicon, protected=tuple(filter(None, map(str.strip, read_lines(protected)))))
    if user_dict is not None and user_dict.lower().endswith(".dic"):
        lexicon = replace(lexicon, user_dictionary=Path(user_dict).read_bytes())
    elif user_dict is not None:
        from iikae.language.japanese import compile_user_dictionary

        lexicon = replace(lexicon, user_dictionary=compile_user_dictionary(read_rows(user_dict)))
    return lexicon
