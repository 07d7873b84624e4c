"""Sends each piece that the store cannot translate down the engine's routes, until one gives a sound translation."""

from collections.abc import Sequence
from itertools import islice

from iikae.translator.asking import Asker
from iikae.translator.memory import Recollection
from iikae.translator.results import Route, Translated, assembled

Job = tuple[str, str]  # A text, and the whole input that it is a piece of.


class Router:
    """For one batch. With no asker, what the store cannot translate stays untranslated."""

    def __init__(self, found: Recollection, asker: Asker | None) -> None:
        self._found, self._asker = found, asker

    def translate(self, texts: Sequence[str]) -> list[Translated]:
        results = self._in_pieces([(text, text) for text in texts], finest=False)
        # An engine that looks sentences up may know a whole text and not its pieces.
        lacking = [at for at, each in enumerate(results) if each.parts and each.translation is None and not each.failed]
        if self._asker and lacking:
            wholes = self._asker.translate([(texts[at], texts[at], "direct", texts[at]) for at in lacking])
            for at, whole in zip(lacking, wholes, strict=True):
                results[at] = whole if whole.translation else results[at]
        return results

    def _in_pieces(self, jobs: Sequence[Job], finest: bool) -> list[Translated]:
        cuts = [list(self._found.units(text, finest=finest)) for text, _ in jobs]
        pieces = [(piece, whole) for (_, whole), cut in zip(jobs, cuts, strict=True) for piece, _ in cut]
        parts, results = iter(self._each_alone(pieces)), []
        for (text, _), cut in zip(jobs, cuts, strict=True):
            own = list(islice(parts, len(cut)))
            if cut[0][0] == text:
                results += own
            else:
                results.append(assembled(text, own, [gap for _, gap in cut], self._found.target))
                results[-1].substitute = self._found.pieces.substitute(text, self._found.substitutes)
        return results

    def _each_alone(self, jobs: Sequence[Job]) -> list[Translated]:
        known = {job: self._without_engine(*job) for job in jobs}
        rest = [job for job, result in known.items() if result is None]
        answers = self._by_engine(rest, self._asker) if self._asker else {job: self._unanswered(job[0]) for job in rest}
        return [known[job] or answers[job] for job in jobs]

    def _without_engine(self, text: str, whole: str) -> Translated | None:
        if text != whole and not any(map(str.isalnum, text)):  # Such as an emoji after a sentence.
            return Translated(text, text, text, hard=False, confidence=1.0, reason="it has no words", route="stored")
        return self._found.translated.get(text)

    def _by_engine(self, jobs: list[Job], asker: Asker) -> dict[Job, Translated]:
        substitutes = {text: self._found.pieces.substitute(text, self._found.substitutes) for text, _ in jobs}
        waiting = {job: self._wordings(job[0], substitutes[job[0]]) for job in jobs}
        best: dict[Job, Translated] = {}
        while waiting:
            requests = [(text, *wordings.pop(0), whole) for (text, whole), wordings in waiting.items()]
            for job, result in zip(list(waiting), asker.translate(requests), strict=True):
                result = self._unless_a_coin_toss(result)
                result.substitute = substitutes[job[0]]
                if result.confidence is not None and result.route == "substitute":
                    result.confidence = round(result.confidence * self._found.scores.get(job[0], 1.0), 4)
                if job not in best or distrust(result) < distrust(best[job]):
                    best[job] = result
                if not result.hard or result.failed or not waiting[job]:
                    del waiting[job]
        flawed = [
            job for job, each in best.items() if each.hard and not each.failed and job[0] in self._found.pieces.cuts
        ]
        for job, result in zip(flawed, self._in_pieces(flawed, finest=True) if flawed else (), strict=True):
            best[job] = min(best[job], result, key=distrust)
        for (text, _), result in best.items():
            if rivals := self._found.rivals.get(text):
                result.alternatives = rivals.alternatives
        return best

    def _unless_a_coin_toss(self, result: Translated) -> Translated:
        """An engine on the same store only looks up one of the rivals, for whichever spelling it was sent."""
        rivals = self._found.rivals.get(result.input)
        is_lookup = rivals and result.confidence == 1 and result.translation in rivals.alternatives
        return self._unanswered(result.input) if is_lookup else result

    def _wordings(self, text: str, substitute: str | None) -> list[tuple[str, Route]]:
        """What to send, in order. The input itself always counts as `direct`."""
        tidied = text
        if self._found.pieces.may_cut:  # A stored wording may lack its capital or final mark too.
            tidied, substitute = self._found.pieces.tidied(text), substitute and self._found.pieces.tidied(substitute)
        routes: dict[str | None, Route] = {substitute: "substitute"}
        routes.setdefault(tidied, "tidied")
        routes[text] = "direct"
        return [(wording, route) for wording, route in routes.items() if wording and not wording.isspace()]

    def _unanswered(self, text: str) -> Translated:
        substitute = self._found.pieces.substitute(text, self._found.substitutes)
        result = Translated(text, text, None, True, None, "no stored sentence says the same", substitute=substitute)
        if rivals := self._found.rivals.get(text):
            result.reason, result.alternatives = (
                f"no stored translation is preferred: {rivals.why}",
                rivals.alternatives,
            )
        elif substitute:
            result.reason = "the store has its wording, but no translation that is certain"
        return result


def distrust(result: Translated) -> tuple[bool, bool, int, float]:
    """The lower, the more a translation is to be trusted."""
    return result.translation is None, result.hard, len(result.flaws), -(result.confidence or 0)
