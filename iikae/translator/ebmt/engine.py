"""Recalls examples through a store, and translates with the nearest one that can be adapted."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from iikae.errors import UsageError
from iikae.language import CONTENT_MARK, Language, Sentence
from iikae.parallel import batched, ordered_map
from iikae.retriever.rerank import search_for, top_matches
from iikae.stores import StoreLike, open_store
from iikae.stores.base import Candidate, Snapshot
from iikae.translator.ebmt.adaptation import Plan, Planner, adapt
from iikae.translator.ebmt.correspondences import SHARED_WORDS, Correspondences, Rendering
from iikae.translator.ebmt.distance import Alignment, Thesaurus, align
from iikae.translator.ebmt.target import Target, Unadaptable, raw_tokens
from iikae.translator.engine import Engine, Output, Task
from iikae.translator.targets import translations_into

MAX_DISTANCE = 1 / 3  # Sumita's threshold.

_EXAMPLES_RECALLED = 4
_MOST_NEW_WORDS = 2  # Besides numbers.
_LONGEST_ALIGNED = 200
_MOST_TASKS = 16
_NEGATIONS = frozenset(("no", "not", "n't", "never", "cannot", "不", "没", "沒"))
_NO_EXAMPLE = Output(None, note="no stored example is near enough")


class _Example(NamedTuple):
    alignment: Alignment
    stored: Candidate
    says_the_same: bool


@dataclass(slots=True)
class _Job:
    sentence: Sentence
    examples: list[_Example] = field(default_factory=list)  # Those not yet tried, nearest first.
    output: Output = _NO_EXAMPLE


class ExampleEngine(Engine):
    """The confidence of a translation is 1 less the distance to its example."""

    batch_size = 500
    hard_below = 0.85

    def __init__(self, store: StoreLike, max_distance: float = MAX_DISTANCE) -> None:
        self._store = open_store(store)
        self._owns_store = self._store is not store
        self.name = f"ebmt:{self._store.location}"
        self._max_distance = max_distance
        self._thesaurus_of = lru_cache(maxsize=1)(Thesaurus)
        self._learned: dict[tuple[Hashable, Task], Correspondences] = {}

    def source_language(self) -> str | None:
        with self._store.read() as snapshot:
            return snapshot.manifest.language

    def target_languages(self) -> list[str]:
        with self._store.read() as snapshot:
            return snapshot.target_languages()

    def fingerprint(self) -> str:
        with self._store.read() as snapshot:
            return repr((self.name, snapshot.version, self._max_distance))

    def translate(self, texts: Sequence[str], task: Task, contexts: Sequence[str] | None = None) -> list[Output]:
        batches = ordered_map(lambda batch: self._translate(batch, task), batched(texts, self.batch_size), workers=1)
        return [output for outputs in batches for output in outputs]

    def close(self) -> None:
        if self._owns_store:
            self._store.close()

    def _translate(self, texts: Sequence[str], task: Task) -> list[Output]:
        with self._store.read() as snapshot:
            if task.target and not snapshot.target_languages():
                raise UsageError(
                    f"{self._store.location} has no translations marked as {task.target}; "
                    "leave out --to, or index its pairs with --target-lang"
                )
            language = snapshot.manifest.load_language(self._store.location)
            learned, thesaurus = self._correspondences(snapshot, task), self._thesaurus_of(language)
            batch = _Batch(snapshot, language, task, learned, thesaurus, self._max_distance)
            outputs = batch.translate(texts)
            passages = {
                text: pieces
                for text, output in outputs.items()
                if output.text is None and len(pieces := [*filter(None, map(str.strip, language.split(text)))]) > 1
            }
            parts = batch.translate([piece for pieces in passages.values() for piece in pieces])
        outputs.update((text, _joined(pieces, parts)) for text, pieces in passages.items())
        return [outputs[text] for text in texts]

    def _correspondences(self, snapshot: Snapshot, task: Task) -> Correspondences:
        key = (snapshot.version, task)
        known = self._learned.get(key)
        if known and snapshot.version is None:
            known = known.for_unknown_version()
        if known is None:
            known = Correspondences(snapshot, task)
            current = [item for item in self._learned.items() if item[0][0] == snapshot.version]
            self._learned = dict([*current[-_MOST_TASKS:], (key, known)])  # Anew, as other threads read it.
        return known


class _Batch:
    """Works in rounds, so that a whole batch costs only a few requests to the store."""

    def __init__(
        self,
        snapshot: Snapshot,
        language: Language,
        task: Task,
        learned: Correspondences,
        thesaurus: Thesaurus,
        max_distance: float,
    ) -> None:
        self._snapshot, self._language, self._task = snapshot, language, task
        self._learned, self._target, self._max_distance = learned, learned.target, max_distance
        self._thesaurus = thesaurus
        self._planner = Planner(language, self._thesaurus, self._target)

    def translate(self, texts: Sequence[str]) -> dict[str, Output]:
        stored = self._translations([text.strip() for text in texts])
        outputs = {
            text: self._among(translations, 1.0, "it is a stored example")
            for text in dict.fromkeys(texts)
            if (translations := stored.get(text.strip()))
        }
        sentences, refusals = self._language.analyze_all(text for text in dict.fromkeys(texts) if text not in outputs)
        outputs |= {text: Output(None, note=reason) for text, reason in refusals.items()}
        jobs = list(map(_Job, sentences.values()))
        self._recall(jobs)
        while pending := [job for job in jobs if job.examples]:
            self._try_nearest(pending)
        return outputs | {job.sentence.text: job.output for job in jobs}

    def _translations(self, texts: list[str]) -> dict[str, list[str]]:
        entries = self._snapshot.entries_of(texts, self._task.tags) if texts else {}
        return {
            text: translations_into(self._task.target, [t for _, entry in found for t in entry.translations])
            for text, found in entries.items()
        }

    def _recall(self, jobs: list[_Job]) -> None:
        search, size = search_for(SHARED_WORDS, self._task.tags), _EXAMPLES_RECALLED * self._learned.widening
        inputs = [job.sentence.terms if len(job.sentence.terms) <= _LONGEST_ALIGNED else [] for job in jobs]
        found = top_matches(self._snapshot, inputs, search, SHARED_WORDS, size, list(map(_least_overlap, inputs)))
        for job, matches in zip(jobs, found, strict=True):
            if matches:
                examples = self._measured(job, [match.candidate for match in matches])
                job.examples = sorted(examples, key=lambda example: example.alignment.distance)

    def _measured(self, job: _Job, candidates: list[Candidate]) -> Iterator[_Example]:
        sentence = job.sentence
        ours = _content(sentence.terms)
        for candidate in candidates:
            terms = candidate.terms.split()
            theirs = _content(terms)
            added, lost = ours - theirs, theirs - ours
            if len(added) > _MOST_NEW_WORDS or len(lost) > _MOST_NEW_WORDS:
                continue
            same = self._planner.says_the_same(sentence, candidate)
            if same or self._planner.is_worth_aligning(sentence, added, candidate, terms, lost):
                alignment = align(sentence.terms, terms, self._thesaurus.distance)
                if alignment.distance <= self._max_distance:
                    yield _Example(alignment, candidate, same)

    def _try_nearest(self, jobs: list[_Job]) -> None:
        rounds = [(job, *found) for job in jobs if (found := self._next_plans(job))]
        plans = [plan for _, _, own in rounds for plan in own]
        translations = self._translations([plan.example.text for plan in plans])
        pairs = [
            pair for plan in plans if translations.get(plan.example.text) for pair in plan.terms_to_learn(self._target)
        ]
        renderings = self._learned.renderings(self._snapshot, [old for _, old in pairs])
        renderings |= self._learned.renderings(self._snapshot, [new for new, old in pairs if renderings[old]])
        for job, distance, own in rounds:
            outputs = list(self._adapted(job, own, 1 - distance, translations, renderings))
            if outputs:
                texts = [output.text for output in outputs]
                job.output = max(outputs, key=lambda output: (output.text is None, texts.count(output.text)))
                job.examples.clear()

    def _next_plans(self, job: _Job) -> tuple[float, list[Plan]] | None:
        """For the nearest examples that say what the input does but for their substituted words."""
        plans, distance = list[Plan](), 0.0
        while job.examples and (not plans or job.examples[0].alignment.distance == distance):
            alignment, example, same = job.examples.pop(0)
            distance = alignment.distance
            try:
                plans.append(Plan(example, []) if same else self._planner.plan(job.sentence, example, alignment))
            except Unadaptable as refusal:
                _refuse(job, example, refusal)
        return (distance, plans) if plans else None

    def _adapted(
        self,
        job: _Job,
        plans: list[Plan],
        confidence: float,
        translations: dict[str, list[str]],
        renderings: dict[str, list[Rendering]],
    ) -> Iterator[Output]:
        for own in plans:
            # Examples that differ only in spelling or punctuation are one example.
            twins = [other.example.text for other in plans if other.example.terms == own.example.terms]
            if stored := [translation for twin in twins for translation in translations.get(twin, ())]:
                changes = ", ".join(f"{new.surface} for {old.surface}" for new, old in own.substitutions)
                note = f"from the example “{own.example.text}”" + (changes and f", with {changes}")
                output = self._among(stored, confidence, note)
                try:
                    yield output._replace(text=output.text and adapt(output.text, own, renderings, self._target))
                except Unadaptable as refusal:
                    _refuse(job, own.example, refusal)

    def _among(self, translations: list[str], confidence: float, note: str) -> Output:
        """Several translations share the confidence if they are worded alike; if not, the example is ambiguous."""
        if len(translations) > 1:
            wordings = {_bare(translation): translation for translation in reversed(translations)}
            translations = sorted(wordings.values(), key=lambda text: (len(text), text))
        if len(translations) == 1:
            return Output(translations[0], round(confidence, 4), note)
        note += f", which has {len(translations)} translations: {', '.join(f'“{text}”' for text in translations[:5])}"
        if all(_alike(first, second, self._target) for first, second in combinations(translations[:20], 2)):
            return Output(translations[0], round(confidence / len(translations), 4), note)
        return Output(None, note=note)


def _least_overlap(terms: list[str]) -> float:
    """The word-set score below which an example is hardly ever adaptable. Searching above it is twice as fast."""
    words = numbers = 0.0
    for term in terms:
        words += 1 if term[-1] == CONTENT_MARK else SHARED_WORDS.function_weight
        numbers += term[0].isdecimal()
    if not words:
        return 0.0
    # Room for a content and a function word to differ in a short sentence, and two content words in a long one.
    return max(min(1 - 1.45 / words, 0.65), 1 - 2.25 / words, 0.0) * (1 - numbers / words)


def _content(terms: list[str]) -> set[str]:
    return {term for term in terms if term[-1] == CONTENT_MARK and not term[0].isdecimal()}


def _refuse(job: _Job, example: Candidate, refusal: Unadaptable) -> None:
    if job.output is _NO_EXAMPLE:
        note = f"the example “{example.text}” cannot be adapted: {refusal}"
        job.output = Output(None, note=note, unknown=(refusal.unknown,) if refusal.unknown else ())


def _bare(text: str) -> tuple[str, ...]:
    return tuple(token.lower() for token in raw_tokens(text) if token not in ".,!。、，！")


def _alike(first: str, second: str, target: Target) -> bool:
    ours, theirs = (set(target.stems(text)) - {""} for text in (first, second))
    same_polarity = _NEGATIONS.isdisjoint(_bare(first)) == _NEGATIONS.isdisjoint(_bare(second))
    return same_polarity and 2 * len(ours & theirs) >= max(len(ours), len(theirs), 1)


def _joined(pieces: list[str], parts: dict[str, Output]) -> Output:
    """A text of several sentences is translated only if each of them is."""
    outputs = [parts[piece] for piece in pieces]
    for piece, output in zip(pieces, outputs, strict=True):
        if output.text is None:
            return output._replace(note=f"for “{piece}”, {output.note}")
    texts = [output.text or "" for output in outputs]
    joined = "".join(text if text[-1] in "。！？" else f"{text} " for text in texts).rstrip()
    return Output(joined, min(output.confidence or 0.0 for output in outputs), "translated sentence by sentence")
