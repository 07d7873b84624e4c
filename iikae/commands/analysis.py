"""`iikae analyze` and `iikae compare`, which need no store."""

from typing import Annotated, Any

import typer

from iikae.commands import common
from iikae.commands.lexicon import ProtectedOption, SynonymsOption, UserDictOption, amended
from iikae.commands.output import flush, print_json, print_line, print_table, printable
from iikae.commands.retrieve import marked
from iikae.errors import SentenceError, UsageError
from iikae.language import DEFAULT_LANGUAGE, Language, Lexicon, load_language

LikeStoreOption = Annotated[
    str | None, typer.Option("--store", metavar="STORE", help="Use this store's language, synonyms and terms.")
]


def analyze(
    sentences: common.SentencesArgument = None,
    input: common.InputOption = None,
    lang: common.LangOption = None,
    store: LikeStoreOption = None,
    json: common.JsonOption = False,
    encoding: common.EncodingOption = None,
    synonyms: SynonymsOption = None,
    protected: ProtectedOption = None,
    user_dict: UserDictOption = None,
) -> None:
    """Show the words that the similarity measures see. A star marks a content word."""
    language = _language(lang, store, synonyms, protected, user_dict)
    for burst in common.bursts_from(sentences, input, encoding):
        for text in burst:
            try:
                sentence = language.analyze(text)
            except SentenceError as error:
                if json:
                    print_json({"text": text, "words": [], "reason": str(error)})
                else:
                    print_line(f"refused: {error}")
            else:
                if json:
                    print_json(sentence.to_json())
                else:
                    print_line(printable(" ".join(sentence.terms)))
        flush()


def compare(
    pair: Annotated[list[str] | None, typer.Argument(metavar="[INPUT CANDIDATE]", show_default=False)] = None,
    input: Annotated[
        str | None, typer.Option(metavar="FILE", help="A table with columns `input` and `candidate`.")
    ] = None,
    lang: common.LangOption = None,
    preset: common.PresetOption = "safe",
    store: LikeStoreOption = None,
    json: common.JsonOption = False,
    encoding: common.EncodingOption = None,
    measure: common.MeasureOption = None,
    function_weight: common.FunctionWeightOption = None,
    search: common.SearchOption = None,
    filter: common.FilterOption = None,
    max_missing: common.MaxMissingOption = None,
    min_common: common.MinCommonOption = None,
    synonyms: SynonymsOption = None,
    protected: ProtectedOption = None,
    user_dict: UserDictOption = None,
) -> None:
    """Give the score and the verdict that `retrieve` would give a candidate."""
    from iikae.retriever import Settings, compare_many
    from iikae.retriever.results import shown_score

    if len(pair or ()) != (2 if input is None else 0):
        raise UsageError("give an input and a candidate, or --input PAIRS.tsv")
    settings = Settings.of(
        preset,
        measure=measure,
        function_weight=function_weight,
        search=search,
        filter=filter,
        max_missing=max_missing,
        min_common=min_common,
    )
    pairs: Any = [pair]
    if input is not None:
        from iikae.indexer.readers import read_table

        table = read_table(input, ("input", "candidate"), encoding=encoding)
        pairs = ((row.cells["input"], row.cells["candidate"]) for row in table)
    comparisons = compare_many(pairs, _language(lang, store, synonyms, protected, user_dict), settings)
    if json:
        for comparison in comparisons:
            print_json(comparison.to_json())
        return
    rows = (
        (
            f"{shown_score(each.score, 2):.2f}",
            marked(diff := each.text_diff, "input"),
            marked(diff, "candidate"),
            f"{'accepted' if each.accepted else 'refused'}: {each.reason}",
        )
        for each in comparisons
    )
    print_table(("score", "input", "candidate", "verdict"), rows)


def _language(lang: str | None, store: str | None, *word_files: str | None) -> Language:
    lexicon = Lexicon()
    if store is not None:
        from iikae.stores import open_store

        with open_store(store) as opened, opened.read() as snapshot:
            lang, lexicon = lang or snapshot.manifest.language, snapshot.manifest.lexicon
    return load_language(lang or DEFAULT_LANGUAGE, amended(lexicon, *word_files))
