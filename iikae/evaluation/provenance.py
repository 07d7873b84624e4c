"""The settings that a report states, so that a reader can tell whether two runs are comparable."""

from dataclasses import asdict

from iikae.language import Language
from iikae.retriever import Retriever, Settings

Stated = dict[str, str | int | float | None]


def of_method(settings: Settings) -> Stated:
    stated: Stated = {"preset": settings.name, **asdict(settings)}
    if settings.filter in ("meaning", "none"):
        del stated["max_missing"], stated["min_common"]
    return stated


def of_language(language: Language) -> Stated:
    lexicon = language.lexicon
    return {
        "language": language.code,
        "dictionary": language.dictionary,
        "rules": language.rules,
        "synonym_groups": len(lexicon.synonyms) or None,
        "protected_terms": len(lexicon.protected) or None,
        "user_dictionary_bytes": len(lexicon.user_dictionary) or None,
    }


def of_corpus(retriever: Retriever) -> Stated:
    with retriever.store.read() as snapshot:
        sentences = snapshot.census().sentences
    return {
        "store": retriever.store.location,
        "stored_sentences": sentences,
        "tags": ", ".join(retriever.tags) or None,
        **of_language(retriever.language),
    }
