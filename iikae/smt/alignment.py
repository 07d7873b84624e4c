"""Word alignment, by Thot's eflomal in both directions and grow-diag-final-and."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iikae.errors import needs_extra
from iikae.smt.arrays import Array, Ragged, offsets

Sentences = Sequence[Sequence[str]]


class Links(NamedTuple):
    """Aligned words, as places in the whole source and target texts, ordered by source."""

    source: Array
    target: Array

    def usual_jump(self, source: Ragged) -> int:
        """How far one must jump in the source to follow all but the rarest steps of the target's word order."""
        places = self.source[np.lexsort((self.source, self.target))]
        jumps = np.abs(np.diff(places) - 1)[np.diff(source.owners[places]) == 0]
        return int(np.percentile(np.append(jumps, 0), 99.5))


def align(sources: Sentences, targets: Sentences) -> Links:
    with needs_extra("smt"):
        from thot.alignment import EflomalAlignmentModel, SymmetrizationHeuristic, SymmetrizedAlignmentModel

    models = []
    for given, produced in ((sources, targets), (targets, sources)):
        model = EflomalAlignmentModel()
        model.seed, model.deterministic, model.num_samplers = 1, True, 1
        model.emit_training_alignments = True
        for pair in zip(given, produced, strict=True):
            model.add_sentence_pair(*pair)
        model.start_training()
        for _ in range(model.scheduled_iterations):
            model.train()
        model.end_training()
        models.append(model)
    both = SymmetrizedAlignmentModel(*models)
    both.heuristic = SymmetrizationHeuristic.GROW_DIAG_FINAL_AND
    links = [both.get_training_alignment(number)[1].to_numpy().nonzero() for number in range(len(sources))]
    counts = [len(rows) for rows, _ in links]
    source, target = (
        np.concatenate([pair[side] for pair in links]) + offsets([len(words) for words in text])[:-1].repeat(counts)
        for side, text in enumerate((sources, targets))
    )
    return Links(source, target)
