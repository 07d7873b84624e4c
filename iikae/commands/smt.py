"""`iikae smt`: train a phrase-based model, list its best translations, and export it to Moses."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iikae.commands.common import EncodingOption, InputOption, JsonOption, SentencesArgument
from iikae.commands.inputs import sentences_from
from iikae.commands.output import print_json, print_line, printable, warn
from iikae.smt.features import DEFAULT_FEATURES, features_name, parse_features

if TYPE_CHECKING:
    from iikae.smt.corpus import Skips

app = typer.Typer(no_args_is_help=True, help="Phrase-based translation, trained on your own pairs.")

_FILES, _MODEL = "Reading the files", "The model"
_BATCH = 256

PairsArgument = Annotated[list[str], typer.Argument(metavar="PAIRS...", help="Files in any format that `index` reads.")]
TuneOption = Annotated[
    list[str] | None, typer.Option(metavar="FILE", help="Pairs to tune on. By default some of PAIRS are held out.")
]
TuneSizeOption = Annotated[int, typer.Option(min=0, help="How many pairs to hold out, up to a tenth of them.")]
SourceOption = Annotated[str, typer.Option("--lang", metavar="LANG", help="The language to translate from.")]
TargetOption = Annotated[
    str | None,
    typer.Option("--to", "--target-lang", metavar="LANG", help="The language to translate into, if not the only one."),
]
TaggedOption = Annotated[bool, typer.Option("--tagged", help="The source is word|tag; `supertags` implies this.")]
TokenizedOption = Annotated[bool, typer.Option("--tokenized", help="Both sides are words between spaces already.")]
ParserOption = Annotated[
    str | None,
    typer.Option(metavar="NAME|DIR", help="The spaCy pipeline for `frame` and `role` tags.", rich_help_panel=_MODEL),
]
ThreadsOption = Annotated[int | None, typer.Option("--workers", min=1, help="Threads; one for each core by default.")]
ModelOption = Annotated[Path, typer.Option("--model", metavar="DIR", help="The model's folder.")]


@app.command()
def train(
    pairs: PairsArgument,
    model: ModelOption,
    tune: TuneOption = None,
    tune_size: TuneSizeOption = 1000,
    lang: SourceOption = "ja",
    to: TargetOption = None,
    features: Annotated[
        str,
        typer.Option(
            metavar="LIST",
            help="none, or any of cosine, dice1, dice2, dice3 and meteor (each may end in :max, :vote or :near), "
            "and one of supertags, frame and role (each may end in :smooth).",
            rich_help_panel=_MODEL,
        ),
    ] = DEFAULT_FEATURES,
    parser: ParserOption = None,
    max_phrase_length: Annotated[int, typer.Option(help="In words.", rich_help_panel=_MODEL)] = 7,
    order: Annotated[int, typer.Option(help="Of the language model.", rich_help_panel=_MODEL)] = 5,
    distortion_limit: Annotated[
        int | None,
        typer.Option(help="The longest jump, in words; by default what the pairs need.", rich_help_panel=_MODEL),
    ] = None,
    tagged: TaggedOption = False,
    tokenized: TokenizedOption = False,
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help="The format, if the name does not say.", rich_help_panel=_FILES)
    ] = None,
    encoding: EncodingOption = None,
    source_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="A name or a number.", rich_help_panel=_FILES)
    ] = None,
    target_column: Annotated[
        str | None, typer.Option(metavar="COLUMN[=LANG]", help="A name or a number.", rich_help_panel=_FILES)
    ] = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether tables have a header.", rich_help_panel=_FILES)
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The sheet to read.", rich_help_panel=_FILES)
    ] = None,
    parallel: Annotated[
        bool, typer.Option("--parallel", help="The files are line-aligned translations.", rich_help_panel=_FILES)
    ] = False,
    workers: ThreadsOption = None,
    json: JsonOption = False,
) -> None:
    """Train and tune a model for the engine smt:DIR. An earlier model there stays until the new one is whole."""
    from iikae.indexer.readers import ReadOptions, read_corpus
    from iikae.smt import folder
    from iikae.smt.training import Recipe, Trainer

    chosen, report = parse_features(features), timed_report()
    columns = (target_column,) if target_column else ()
    options = ReadOptions(format, encoding, source_column, columns, to, header, sheet, parallel)
    recipe = Recipe(lang, to, tokenized, tagged, tune_size, max_phrase_length, order, parser, distortion_limit, workers)
    with folder.claimed(model):
        tuning = read_corpus(tune, lang, options) if tune else None
        trainer = Trainer(read_corpus(pairs, lang, options), tuning, recipe, chosen, report)
        warn_of_skips(trainer.skips)
        tuned, bleu = trainer.tuned(chosen)
        summary = {
            "pairs": len(trainer.pairs),
            "tuning_pairs": len(trainer.tuning),
            "skipped": trainer.skips.counts.total(),
            "skipped_by_reason": dict(trainer.skips.counts),
            "phrase_pairs": len(trainer.tables.phrases.scores),
            "tuning_bleu": bleu,
        }
        report("saving")
        folder.save(tuned, model, summary)
    if json:
        print_json({"model": str(model), "features": features_name(chosen), **summary})
        return
    tuning_text = "not tuned" if bleu is None else f"BLEU {bleu:.2f} on {len(trainer.tuning):,} tuning pairs"
    print_line(f"{len(trainer.pairs):,} pairs learnt, {trainer.skips.counts.total():,} skipped; {tuning_text}")


@app.command("n-best")
def n_best(
    model: ModelOption,
    sentences: SentencesArgument = None,
    input: InputOption = None,
    top: Annotated[int, typer.Option(min=1, max=1000, help="The most translations to list for each.")] = 10,
    encoding: EncodingOption = None,
    workers: ThreadsOption = None,
    json: JsonOption = False,
) -> None:
    """List each sentence's best translations with their feature values, laid out as Moses does."""
    from iikae.parallel import batched
    from iikae.smt.loading import load_model
    from iikae.smt.moses_export import n_best_line

    texts = sentences_from(sentences, input, encoding)
    loaded = load_model(model)
    lists = (
        each for batch in batched(texts, _BATCH) for each in zip(batch, loaded.n_best(batch, top, workers), strict=True)
    )
    for number, (text, found) in enumerate(lists):
        results = [result for result in found if result.features]
        if json:
            named = [dict(zip(loaded.feature_names, result.features, strict=True)) for result in results]
            listed = [result._asdict() | {"features": values} for result, values in zip(results, named, strict=True)]
            print_json({"input": text, "translations": listed})
        else:
            for result in results:
                print_line(printable(n_best_line(number, result)))


@app.command()
def export(
    model: ModelOption,
    output: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder for Moses's files.")],
    sentences: SentencesArgument = None,
    input: InputOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Write the tables for these sentences, context features included, so that an unmodified Moses can decode them."""
    from iikae.smt.loading import load_model
    from iikae.smt.moses_export import export as write

    texts = list(sentences_from(sentences, input, encoding))
    write(load_model(model), texts, output)
    print_line(printable(f"{len(texts):,} sentences exported; in {output}, run: moses -f moses.ini < input.txt"))


def timed_report() -> Callable[[str], None]:
    started = time.monotonic()

    def report(message: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - started), 60)
        warn(f"{minutes}:{seconds:02} {message}")

    return report


def warn_of_skips(skips: "Skips") -> None:
    for source, line, reason in skips.examples:
        warn(f"skipped {source}:{line}: {reason}")
    if skips.counts:
        warn("skipped in all: " + ", ".join(f"{count:,} {kind}" for kind, count in skips.counts.most_common()))
