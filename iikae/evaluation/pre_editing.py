"""Table 2 of Shimohata et al.: what pre-editing gains on the inputs that are hard to translate."""

import csv
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from iikae.entries import Entry, text_id
from iikae.errors import CorpusError, UsageError
from iikae.evaluation.report import Cell, Plot, Report, Table, proportion
from iikae.indexer.readers import read_table
from iikae.indexer.readers.delimited import as_sheet_text
from iikae.parallel import batched
from iikae.stores import Store
from iikae.translator import Engine, Hardness, Output, PreEditor, Task, Translated
from iikae.translator.targets import translations_into

if TYPE_CHECKING:
    from iikae.evaluation.mt_metrics import Quality

ORIGINAL = "none"
SAMPLE_SIZE = 200

Judgements = Mapping[tuple[str, str], bool]  # Whether a translation of an input is proper.

_CHANGES_SHOWN = 5
_SUBSETS = {
    "all": "inputs that have references",
    "hard": "hard ones",
    "answered": "hard ones that get a translation with or without pre-editing",
}
_ANSWERS = {"yes": True, "y": True, "1": True, "true": True, "no": False, "n": False, "0": False, "false": False}


@dataclass(frozen=True)
class Experiment:
    """The same inputs, translated without pre-editing and under each preset."""

    results: dict[str, list[Translated]]
    usable: dict[str, list[bool]]  # Whether each result has a translation that would not itself count as hard.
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
        tables, settings = [self._coverage()], dict(self.settings)
        if judgements is not None:
            tables.append(self._proper(judgements, size))
        referenced = [at for at, reference in enumerate(self.references) if reference]
        hard = sorted({*self.hard}.intersection(referenced))
        # Where most inputs get no translation, the brevity penalty leaves nothing of BLEU but on the rest.
        answered = [at for at in hard if any(results[at].translation for results in self.results.values())]
        for name, rows in (("all", referenced), ("hard", hard), ("answered", answered if answered != hard else [])):
            if rows:
                from iikae.evaluation.mt_metrics import Scorer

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
                proportion(sum(self.usable[name][at] for at in hard), len(hard)),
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

    def _changes(self, rows: list[int], scores: Mapping[str, "Quality"]) -> Table:
        listed: list[list[Cell]] = []
        for name, quality in scores.items():
            pairs = zip(rows, scores[ORIGINAL].sentence_chrf, quality.sentence_chrf, strict=True)
            moves = sorted(((new - old, at) for at, old, new in pairs), reverse=True)
            best = [move for move in moves[:_CHANGES_SHOWN] if move[0] > 0]
            for change, at in best + [move for move in moves[-_CHANGES_SHOWN:] if move[0] < 0]:
                result = self.results[name][at]
                listed.append([name, change, result.input, result.source, result.original.text, result.translation])
        headers = ["pre-editing", "chrF change", "input", "substitute", "before", "after"]
        return Table("changes", "The sentences that gained and lost most", headers, listed)


def run_experiment(
    entries: Sequence[Entry],
    engine: Engine,
    store: Store,
    presets: Sequence[str] = ("safe", "paper"),
    *,
    to: str | None = None,
    tags: Iterable[str] = (),
    hardness: Hardness | None = None,
    progress: Callable[[int], object] | None = None,
) -> Experiment:
    """An entry's first translation into the target language, if it has one, is its reference."""
    if not entries:
        raise UsageError("there are no inputs")
    shared, tags = _Remembering(engine), tuple(tags)
    editors = {ORIGINAL: PreEditor(shared, store, to=to, tags=tags, hardness=hardness, pre_edit=False)}
    editors |= {name: PreEditor(shared, store, name, to=to, tags=tags, hardness=hardness) for name in presets}
    results: dict[str, list[Translated]] = {name: [] for name in editors}
    for batch in batched((entry.text for entry in entries), engine.batch_size):
        for name, editor in editors.items():
            results[name] += editor.translate_batch(batch)
        if progress:
            progress(len(batch))
    task, rules = editors[ORIGINAL].task, editors[ORIGINAL].hardness

    def usable(result: Translated) -> bool:
        if result.route == "substitute":
            return not rules.why(result.source, shared.outputs[result.source], task, engine.hard_below)
        return result.route == "stored"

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
    references = [
        next(
            iter(translations_into(task.target, entry.translations) or translations_into(None, entry.translations)),
            None,
        )
        for entry in entries
    ]
    usables = {name: list(map(usable, own)) for name, own in results.items()}
    return Experiment(results, usables, references, task.target, settings)


def read_judgements(paths: Iterable[str | os.PathLike[str]]) -> Judgements:
    judgements = {}
    for path in paths:
        for line, cells in read_table(path, ["input", "translation", "proper"]):
            if answer := cells["proper"].strip().lower():
                if answer not in _ANSWERS:
                    raise CorpusError(f"{path}:{line}: `proper` must be yes or no, not {answer[:20]!r}")
                judgements[cells["input"], cells["translation"]] = _ANSWERS[answer]
    return judgements


def write_sheet(rows: Iterable[tuple[str, str, str]], path: str | os.PathLike[str]) -> None:
    """Never over another file, which may hold somebody's judgements."""
    try:
        with open(path, "x", encoding="utf-8-sig", newline="") as file:
            sheet = csv.writer(file, quoting=csv.QUOTE_ALL)
            sheet.writerow(["input", "translation", "reference", "proper"])
            sheet.writerows([*map(as_sheet_text, row), ""] for row in rows)
    except OSError as error:
        raise CorpusError(f"cannot write {path}: {error.strerror}") from error


def _quality(name: str, size: int, scores: Mapping[str, "Quality"]) -> Table:
    from iikae.evaluation.mt_metrics import changes, gain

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
        self.outputs: dict[str, Output] = {}

    def translate(self, texts: Sequence[str], task: Task) -> list[Output]:
        if new := [text for text in texts if text not in self.outputs]:
            self.outputs.update(zip(new, self._engine.translate(new, task), strict=True))
        return [self.outputs[text] for text in texts]

    def source_language(self) -> str | None:
        return self._engine.source_language()

    def target_languages(self) -> list[str]:
        return self._engine.target_languages()
