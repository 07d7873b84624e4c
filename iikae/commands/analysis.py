"""`iikae tidy` and `iikae analyze`, which need no store."""

from typing import Annotated, Any

import typer

from iikae.commands import common
from iikae.commands.groups import with_options
from iikae.commands.inputs import bursts_from
from iikae.commands.lexicon import PackOption, ProtectedOption, SynonymsOption, UserDictOption, amended
from iikae.commands.output import flush, print_json, print_line, printable, warn
from iikae.errors import SentenceError
from iikae.language import DEFAULT_LANGUAGE, Language, Lexicon, load_language

LikeStoreOption = Annotated[
    str | None, typer.Option("--store", metavar="STORE", help="Use this store's language, words and packs.")
]
TraceOption = Annotated[bool, typer.Option("--trace", help="Also show the plain form and each rule that fired.")]


def chosen_language(
    lang: common.LangOption = None,
    store: LikeStoreOption = None,
    synonyms: SynonymsOption = None,
    protected: ProtectedOption = None,
    user_dict: UserDictOption = None,
    pack: PackOption = None,
) -> Language:
    lexicon = Lexicon()
    if store is not None:
        from iikae.stores import open_store  # It would double the time that `tidy` takes to start.

        with open_store(store) as opened, opened.read() as snapshot:
            lang, lexicon = lang or snapshot.manifest.language, snapshot.manifest.lexicon
    return load_language(lang or DEFAULT_LANGUAGE, amended(lexicon, synonyms, protected, user_dict, pack))


@with_options(language=chosen_language)
def tidy(
    language: Language,
    sentences: common.SentencesArgument = None,
    input: common.InputOption = None,
    json: common.JsonOption = False,
    encoding: common.EncodingOption = None,
) -> None:
    """A pipe filter: print each line without its noise, with capitals and final marks."""
    for burst in bursts_from(sentences, input, encoding):
        for text in burst:
            try:
                answer = {"input": text, "tidied": language.tidy(text)}
            except SentenceError as error:
                answer = {"input": text, "tidied": text, "reason": str(error)}
                warn(f"left as it is: {error}")
            if json:
                print_json(answer)
            else:
                print_line(answer["tidied"])
        flush()


@with_options(language=chosen_language)
def analyze(
    language: Language,
    sentences: common.SentencesArgument = None,
    input: common.InputOption = None,
    trace: TraceOption = False,
    json: common.JsonOption = False,
    encoding: common.EncodingOption = None,
) -> None:
    """Show the words that the similarity measures see. A star marks a content word."""
    for burst in bursts_from(sentences, input, encoding):
        for text in burst:
            try:
                sentence = language.analyze(text)
            except SentenceError as error:
                if json:
                    print_json({"text": text, "words": [], "slots": [], "clauses": [], "reason": str(error)})
                else:
                    print_line(f"refused: {error}")
                continue
            if json:
                print_json(sentence.to_json() | ({"trace": trace_json(text, language)} if trace else {}))
            else:
                print_line(printable(" ".join(sentence.terms)))
                if trace:
                    print_trace(text, language)
        flush()


def trace_json(text: str, language: Language) -> dict[str, Any]:
    try:
        language.analyze(text)
    except SentenceError:
        return {"steps": [], "plain": [], "notes": []}  # The result already gives the reason.
    line = language.trace(text)
    steps = [
        {"rule": rule, "before": list(before), "after": list(after), "start": start, "end": end}
        for rule, before, after, (start, end) in line.steps
    ]
    return {"steps": steps, "plain": line.symbols, "notes": line.notes}


def print_trace(text: str, language: Language) -> None:
    trace = trace_json(text, language)
    for step in trace["steps"]:
        before, after = (" ".join(step[side]) or "-" for side in ("before", "after"))
        print_line(printable(f"  {step['rule']}: {before} -> {after}"))
    print_line(printable(f"  plain form: {' '.join(trace['plain'] + trace['notes'])}"))
