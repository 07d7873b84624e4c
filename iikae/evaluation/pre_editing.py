"""What pre-editing gains: by route, and on the inputs that are hard to translate (Shimohata et al., Table 2)."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import get_args

from iikae.entries import Entry, text_id
from iikae.errors import CorpusError, UsageError
from iikae.evaluation.judgements import verdict_of
from iikae.evaluation.mt_metrics import Quality, Scorer, changes, gain
from iikae.evaluation.report import Cell, Plot, Report, Table, proportion
from iikae.indexer.readers import read_table
from iikae.language import load_language
from iikae.parallel import batched
from iikae.preference import prefer
from iikae.stores import Store
from iikae.translator import Engine, Hardness, Output, PreEditor, Task, Translated
from iikae.translator.results import Route, assembled

ORIGINAL = "none"
BY_SENTENCE = "none, by sentence"  # Cutting alone helps some engines, and is no gain of the store's.
SAMPLE_SIZE = 200
JUDGED_COLUMNS = ("input", "translation", "proper")

Judgements = Mapping[tuple[str, str], bool]  # Whether a translation of an input is proper.

_CHANGES_SHOWN = 5
_SUBSETS = {
    "all": "inputs that have references",
    "hard": "hard ones",
    "answered": "hard ones that get a translation with or without pre-editing",
}


@dataclass(frozen=True)
class Experiment:
    """The same inputs, translated without pre-editing and under each preset."""

    results: dict[str, list[Translated]]
    references: list[str | None]
    target: str | None
    settings: dict[str, str | int | float | None]

    @property
    def hard(self) -> list[int]:
        return [at for at, result in enumerate(self.results[ORIGINAL]) if result.hard and not result.failed]

    def sample(self, size: int = SAMPLE_SIZE) -> list[int]:
        """Hard inputs in the order of their hashes, so that a changed engine needs few new judgements."""
        return sorted(self.hard, key=lambda at: text_id(self.results[ORIGINAL][at].input))[:size]

    def to_judge(self, size: int = SAMPLE_SIZE) -> list[tuple[str, str, str]]:
        """The sample's inputs, translations and references, with no hint of the system behind each."""
        return [
            (self.results[ORIGINAL][at].input, translation, self.references[at] or "")
            for at in self.sample(size)
            for translation in sorted({results[at].translation or "" for results in self.results.values()} - {""})
        ]

    def report(self, judgements: Judgements | None = None, size: int = SAMPLE_SIZE) -> Report:
        tables, settings = [self._coverage(), self._routes()], dict(self.settings)
        if judgements is not None:
            tables.append(self._proper(judgements, size))
        referenced = [at for at, reference in enumerate(self.references) if reference]
        hard = sorted({*self.hard}.intersection(referenced))
        # Where most inputs get no translation, the brevity penalty leaves nothing of BLEU but on the rest.
        answered = [at for at in hard if any(results[at].translation for results in self.results.values())]
        for name, rows in (("all", referenced), ("hard", hard), ("answered", answered if answered != hard else [])):
            if rows:
                scorer = Scorer([self.references[at] or "" for at in rows], self.target)
                scores = {own: scorer.score([got[at].translation for at in rows]) for own, got in self.results.items()}
                settings |= scorer.signatures
                tables.append(_quality(name, len(rows), scores))
                if name == "hard":
                    tables.append(self._changes(rows, scores))
        return Report("Pre-editing in front of machine translation", settings, tables)

    def _coverage(self) -> Table:
        hard, total = self.hard, len(self.references)
        rows: list[list[Cell]] = [
            [
                name,
                proportion(len(hard), total),
                sum(results[at].substitute is not None for at in hard),
                sum(results[at].route != "direct" for at in hard),
                sum(results[at].translation is not None for at in hard),
                proportion(sum(_is_usable(results[at]) for at in hard), len(hard)),
            ]
            for name, results in self.results.items()
        ]
        failed = sum(result.failed for result in self.results[ORIGINAL])
        return Table(
            "coverage",
            f"What becomes of the hard ones among {total:,} inputs",
            ["pre-editing", "hard", "substitute found", "substitute used", "translated", "no longer hard"],
            rows,
            f"The engine failed on {failed:,} inputs, which do not count as hard." if failed else "",
        )

    def _routes(self) -> Table:
        rows: list[list[Cell]] = []
        for name in [name for name in self.results if name not in (ORIGINAL, BY_SENTENCE)]:
            results = self.results[name]
            pieces = [part.route for result in results for part in result.parts or [result]]
            for route in get_args(Route):
                if taken := [at for at, result in enumerate(results) if result.route == route]:
                    shares = proportion(len(taken), len(results)), proportion(pieces.count(route), len(pieces))
                    flawed = [sum(bool(self.results[each][at].flaws) for at in taken) for each in (ORIGINAL, name)]
                    rows.append([name, route, *shares, *flawed, *self._bleus(name, taken)])
        headers = ["pre-editing", "route", "inputs", "pieces", "flawed before", "flawed after"]
        headers += ["BLEU before", "BLEU by sentence", "BLEU after", "BLEU gain"]
        return Table("routes", "Each route's share and gain", headers, rows, "Before is the engine alone.")

    def _bleus(self, name: str, rows: list[int]) -> list[Cell]:
        if not (rows := [at for at in rows if self.references[at]]):
            return [None] * 4
        scorer = Scorer([self.references[at] or "" for at in rows], self.target, resamples=1)
        before, by_sentence, after = (
            round(scorer.score([self.results[each][at].translation for at in rows]).bleu.value, 2)
            for each in (ORIGINAL, BY_SENTENCE, name)
        )
        return [before, by_sentence, after, round(after - before, 2)]

    def _proper(self, judgements: Judgements, size: int) -> Table:
        if unjudged := [row for row in self.to_judge(size) if row[:2] not in judgements]:
            raise CorpusError(
                f"{len(unjudged):,} of the sample's translations are not judged; list them with --to-judge"
            )
        sample = self.sample(size)
        verdicts = {
            name: [judgements[got[at].input, text] for at in sample if (text := got[at].translation)]
            for name, got in self.results.items()
        }
        before = sum(verdicts[ORIGINAL])
        return Table(
            "proper",
            f"Proper translations in a sample of {len(sample):,} hard inputs (the paper's Table 2)",
            ["pre-editing", "proper", "times the original", "improper", "no translation"],
            [
                [
                    name,
                    proportion(sum(own), len(sample)),
                    sum(own) / before if before else None,
                    own.count(False),
                    len(sample) - len(own),
                ]
                for name, own in verdicts.items()
            ],
            plot=Plot(["pre-editing"], ["proper"], "proper translations"),
        )

    def _changes(self, rows: list[int], scores: Mapping[str, Quality]) -> Table:
        listed: list[list[Cell]] = []
        for name, quality in ((name, own) for name, own in scores.items() if name != BY_SENTENCE):
            pairs = zip(rows, scores[ORIGINAL].sentence_chrf, quality.sentence_chrf, strict=True)
            moves = sorted(((new - old, at) for at, old, new in pairs), reverse=True)
            best = [move for move in moves[:_CHANGES_SHOWN] if move[0] > 0]
            for change, at in best + [move for move in moves[-_CHANGES_SHOWN:] if move[0] < 0]:
                result = self.results[name][at]
                listed.append(
                    [
                        name,
                        change,
                        result.input,
                        result.source,
                        self.results[ORIGINAL][at].translation,
                        result.translation,
                    ]
                )
        headers = ["pre-editing", "chrF change", "input", "substitute", "before", "after"]
        return Table("changes", "The sentences that gained and lost most", headers, listed)


def run_experiment(
    entries: Sequence[Entry],
    engine: Engine,
    store: Store,
    presets: Sequence[str] = ("safe", "paper"),
    *,
    to: str | None = None,
    lang: str | None = None,
    tags: Iterable[str] = (),
    engine_first: bool = False,
    hardness: Hardness | None = None,
    progress: Callable[[int], object] | None = None,
) -> Experiment:
    """An entry's translation into the target language, if it has one, is its reference."""
    if not entries:
        raise UsageError("there are no inputs")
    shared, tags = _Remembering(engine), tuple(tags)
    editor_for = partial(PreEditor, shared, store, to=to, lang=lang, tags=tags, hardness=hardness)
    editors = {ORIGINAL: editor_for(pre_edit=False)}
    editors |= {name: editor_for(name, engine_first=engine_first) for name in presets}
    results: dict[str, list[Translated]] = {name: [] for name in editors}
    results[BY_SENTENCE] = []
    for batch in batched((entry.text for entry in entries), engine.batch_size):
        for name, editor in editors.items():
            results[name] += editor.translate_batch(batch)
        results[BY_SENTENCE] += _by_sentence(editors[ORIGINAL], batch)
        if progress:
            progress(len(batch))
    task, rules = editors[ORIGINAL].task, editors[ORIGINAL].hardness
    settings: dict[str, str | int | float | None] = {
        "engine": engine.name,
        "store": store.location,
        "from": task.source,
        "to": task.target,
        "tags": ",".join(task.tags) or None,
        "hard below": engine.hard_below if rules.below is None else rules.below,
        "hard pattern": rules.pattern,
        "hard longer than": rules.longer_than,
    }
    references = [_reference(entry, task.target) for entry in entries]
    return Experiment(results, references, task.target, settings)


def read_judgements(paths: Iterable[str | os.PathLike[str]]) -> Judgements:
    rows = ((f"{path}:{line}", cells) for path in paths for line, cells in read_table(path, JUDGED_COLUMNS))
    verdicts = ((cells, verdict_of(cells["proper"], f"{place}: proper")) for place, cells in rows)
    return {(cells["input"], cells["translation"]): verdict for cells, verdict in verdicts if verdict is not None}


def _reference(entry: Entry, target: str | None) -> str | None:
    return next((rival.text for code in (target, None) for rival in prefer([entry], code).rivals), None)


def _by_sentence(alone: PreEditor, texts: Sequence[str]) -> list[Translated]:
    language, target = load_language(alone.task.source or "und"), alone.task.target
    cuts = [[piece.strip() for piece in language.split(text) if piece.strip()] or [text] for text in texts]
    parts = iter(alone.translate_batch([piece for cut in cuts for piece in cut]))
    return [
        assembled(text, list(islice(parts, len(cut))), [language.joiner] * len(cut), target) if cut[1:] else next(parts)
        for text, cut in zip(texts, cuts, strict=True)
    ]


def _is_usable(result: Translated) -> bool:
    """Where the engine goes first, an input stays `hard` even if another route mends it."""
    return result.translation is not None and not result.flaws and (not result.hard or result.route != "direct")


def _quality(name: str, size: int, scores: Mapping[str, Quality]) -> Table:
    base, rows = scores[ORIGINAL], list[list[Cell]]()
    for preset, own in scores.items():
        compared: list[Cell] = [None] * 6
        if preset != ORIGINAL:
            compared = [*gain(base.bleu, own.bleu), *gain(base.chrf, own.chrf), *map(len, changes(base, own))]
        rows.append([preset, own.bleu.estimate, own.chrf.estimate, *compared])
    return Table(
        f"quality_{name}",
        f"Quality on the {size:,} {_SUBSETS[name]}",
        ["pre-editing", "BLEU", "chrF", "BLEU gain", "BLEU p", "chrF gain", "chrF p", "better", "worse"],
        rows,
        "No translation counts as an empty one, so even a wrong one scores better. p is from the paired bootstrap.",
        Plot(["pre-editing"], ["BLEU", "chrF"], "score"),
    )


class _Remembering(Engine):
    """Asks once about each sentence, so that the systems differ only in their pre-editing."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.name, self.batch_size, self.hard_below = engine.name, engine.batch_size, engine.hard_below
        self.uses_context = engine.uses_context
        self._outputs: dict[tuple[str, str], Output] = {}

    def translate(self, texts: Sequence[str], task: Task, contexts: Sequence[str] | None = None) -> list[Output]:
        keys = list(zip(texts, contexts or texts, strict=True))
        new = [key for key in keys if key not in self._outputs]
        outputs = self._engine.ask([text for text, _ in new], task, [context for _, context in new])
        self._outputs.update(zip(new, outputs, strict=True))
        return [self._outputs[key] for key in keys]

    def source_language(self) -> str | None:
        return self._engine.source_language()

    def target_languages(self) -> list[str]:
        return self._engine.target_languages()
