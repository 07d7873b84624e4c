"""Translate a sentence and, if it is hard, a stored sentence that says the same."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, Self

from iikae.entries import checked_tags
from iikae.errors import SentenceError, UsageError
from iikae.language.base import MAX_SENTENCE_LENGTH, check_characters
from iikae.parallel import batched
from iikae.retriever import Result, Retriever
from iikae.retriever.settings import Settings
from iikae.stores import StoreLike, open_store
from iikae.translator.engine import Engine, Output
from iikae.translator.hardness import Hardness
from iikae.translator.specs import EngineLike, open_engine
from iikae.translator.targets import task_for, translations_into

if TYPE_CHECKING:
    from iikae.stores.server.hits import HitLog

Route = Literal["direct", "substitute", "stored"]

_TWINS_LISTED = 5


@dataclass(frozen=True, slots=True)
class Translated:
    input: str
    source: str  # The text that `translation` translates: the input, or its substitute.
    translation: str | None
    hard: bool
    confidence: float | None
    reason: str
    original: Output  # What the engine made of the input itself.
    route: Route = "direct"  # The engine on the input, the engine on the substitute, or the substitute's stored one.
    substitute: str | None = None  # The one that was found, whether or not it was used.

    @property
    def failed(self) -> bool:
        """Whether a fault of the engine, such as a time-out, left this sentence without a translation."""
        return self.translation is None and self.original.failed

    def to_json(self) -> dict[str, Any]:
        return {
            "input": self.input,
            "source": self.source,
            "translation": self.translation,
            "hard": self.hard,
            "confidence": self.confidence,
            "reason": self.reason,
            "route": self.route,
            "substitute": self.substitute,
            "original_translation": self.original.text,
            "failed": self.failed,
        }


class PreEditor:
    """An engine with pre-editing in front of it, or the engine alone if there is no store.

    Safe to share between threads, and cheap to make from an Engine and a Store object.
    """

    def __init__(
        self,
        engine: EngineLike,
        store: StoreLike | None = None,
        preset: str | Settings = "safe",
        *,
        to: str | None = None,
        lang: str | None = None,
        tags: Iterable[str] = (),
        hardness: Hardness | None = None,
        pre_edit: bool = True,
        log_hits: "bool | HitLog" = False,
    ) -> None:
        self.engine: Engine = open_engine(engine)
        self.hardness = hardness or Hardness()
        self.settings = Settings.of(preset)
        self._store = None if store is None else open_store(store)
        self._opened = [made for made, given in ((self.engine, engine), (self._store, store)) if made is not given]
        self._retriever: Retriever | None = None
        tags, stored_targets = checked_tags(tags), []
        if self._store is not None:
            with self._store.read() as snapshot:
                lang, stored_targets = lang or snapshot.manifest.language, snapshot.target_languages()
            if pre_edit:
                self._retriever = Retriever(self._store, self.settings, tags=tags, log_hits=log_hits)
        self.task = task_for(self.engine, lang, to, tags, stored_targets)

    def translate(self, text: str) -> Translated:
        return self.translate_batch([text])[0]

    def translate_many(self, texts: Iterable[str]) -> Iterator[Translated]:
        """One result for each text, in order, a batch at a time."""
        if isinstance(texts, str):
            raise UsageError("pass a list of texts, not one string")
        return (result for batch in batched(texts, self.engine.batch_size) for result in self.translate_batch(batch))

    def translate_batch(self, texts: Sequence[str]) -> list[Translated]:
        results: dict[str, Translated] = {}
        for text in texts:
            if problem := _unfit(text):
                results[text] = Translated(text, text, None, False, None, problem, Output(None, note=problem))
        for text, output in self._ask(text for text in texts if text not in results).items():
            why = self.hardness.why(text, output, self.task, self.engine.hard_below)
            reason = f"hard: {why}" if why else "easy" + (output.note and f": {output.note}")
            results[text] = Translated(text, text, output.text, bool(why), output.confidence, reason, output)
        if self._retriever and (hard := [result for result in results.values() if result.hard]):
            results.update((result.input, result) for result in self._pre_edit(hard, self._retriever))
        return [results[text] for text in texts]

    def close(self) -> None:
        """Close the engine and the store, unless they were passed in already open."""
        for opened in (self._retriever, *self._opened):
            if opened is not None:
                opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _ask(self, texts: Iterable[str]) -> dict[str, Output]:
        distinct = list(dict.fromkeys(texts))
        return dict(zip(distinct, self.engine.translate(distinct, self.task), strict=True)) if distinct else {}

    def _pre_edit(self, hard: list[Translated], retriever: Retriever) -> Iterator[Translated]:
        retrievals = list(retriever.retrieve_many([result.input for result in hard], _TWINS_LISTED))
        stored = [self._stored_translations(retrieval) for retrieval in retrievals]
        outputs = self._ask(
            retrieval.substitute
            for retrieval, translations in zip(retrievals, stored, strict=True)
            if retrieval.substitute not in (None, retrieval.input) and len(translations) != 1
        )
        for result, retrieval, translations in zip(hard, retrievals, stored, strict=True):
            if retrieval.substitute is None:
                said = bool(retrieval.matches) and result.reason.endswith(retrieval.matches[0].reason)
                why = ", for the same reason" if said else f": {retrieval.reason}"
                yield replace(result, reason=f"{result.reason}; no substitute{why}")
            elif len(translations) == 1:
                yield self._choose(result, retrieval, Output(translations[0], 1.0), "stored")
            else:
                output = outputs.get(retrieval.substitute, result.original)
                if output.confidence == 1 and output.text in translations and output is not result.original:
                    # The engine only looked one of them up, for whichever spelling happened to rank first.
                    output = Output(None, note=f"it has {len(translations)} stored translations to choose from")
                yield self._choose(result, retrieval, output, "substitute")

    def _stored_translations(self, retrieval: Result) -> list[str]:
        """Those of the substitute, and of stored sentences that differ from it only in spelling or punctuation."""
        best = retrieval.best
        if best is None or best.text != retrieval.substitute:
            return []
        if not translations_into(self.task.target, best.translations):
            return []
        twins = [match for match in retrieval.matches if match.accepted and match.terms == best.terms]
        return translations_into(self.task.target, (stored for match in twins for stored in match.translations))

    def _choose(self, result: Translated, retrieval: Result, output: Output, route: Route) -> Translated:
        substitute, is_own = retrieval.substitute or result.input, output is result.original
        if output.confidence is not None and retrieval.best and self.settings.filter != "meaning":
            # Without the check of meaning, a substitute is only as good as it is similar.
            output = output._replace(confidence=round(output.confidence * retrieval.best.score, 4))
        if is_own:
            verdict = "the best substitute is the input itself"
        elif output.text is None:
            verdict = f"the substitute got no translation either: {output.note}"
        elif not self._more_trustworthy(result, retrieval, output):
            verdict = "the substitute's translation is no more trustworthy"
        else:
            used = "used the substitute's stored translation" if route == "stored" else "translated the substitute"
            reason = f"{result.reason}; {used}"
            return Translated(
                result.input,
                substitute,
                output.text,
                True,
                output.confidence,
                reason,
                result.original,
                route,
                substitute,
            )
        return replace(result, substitute=substitute, reason=f"{result.reason}; {verdict}")

    def _more_trustworthy(self, result: Translated, retrieval: Result, output: Output) -> bool:
        original = result.original
        if original.text is None:
            return True
        flaws_before = len(self.hardness.flaws(result.input, original, self.task))
        flaws_after = len(self.hardness.flaws(retrieval.substitute or "", output, self.task))
        if flaws_before != flaws_after:
            return flaws_after < flaws_before
        if original.confidence is None or output.confidence is None:
            # Only the user's own rule made the input hard, and the corpus is known to translate well.
            return not flaws_after
        return output.confidence > original.confidence


def _unfit(text: str) -> str:
    if not text.strip():
        return "the line is blank"
    if len(text) > MAX_SENTENCE_LENGTH:
        return f"the text has {len(text):,} characters; the limit is {MAX_SENTENCE_LENGTH:,}"
    try:
        check_characters(text)
    except SentenceError as error:
        return str(error)
    return ""
