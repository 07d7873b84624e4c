"""The options that add the user's own words to a language."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from iikae.errors import CorpusError, UsageError
from iikae.indexer.readers import read_lines, read_rows
from iikae.language import Lexicon, Pack, load_language
from iikae.language.codes import is_code
from iikae.language.rules import built_in_packs, stated_language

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
PackOption = Annotated[
    list[str] | None,
    typer.Option(
        "--pack",
        metavar="NAME",
        help="A domain's rules: lodging, a file of your own, or none. May be repeated.",
        rich_help_panel=_PANEL,
    ),
]


def amended(
    lexicon: Lexicon,
    synonyms: str | None,
    protected: str | None,
    user_dict: str | None,
    packs: Sequence[str] | None = None,
) -> Lexicon:
    """The lexicon, with each part that is given in place of its own."""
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
    if packs:
        lexicon = replace(lexicon, packs=tuple(_pack(name) for name in dict.fromkeys(packs) if name != "none"))
        for pack in lexicon.packs:
            if code := stated_language(pack.text):
                load_language(code, lexicon).check_examples(pack.name)
    return lexicon


def _pack(name: str) -> Pack:
    if name in built_in_packs():
        return Pack(name)
    if not Path(name).is_file():
        raise UsageError(f"there is no pack {name}; give a file, or one of: {', '.join(built_in_packs())}")
    text = "\n".join(read_lines(name))
    if not is_code(stated_language(text) or ""):
        raise CorpusError(f"{name}:1: say which language the pack is for, in a line such as `language: en`")
    return Pack(Path(name).name, text)
