"""The targets and the answers of the head that finds clauses."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.windows import Window
from zp_hf.models.analyzer.clauses import choose_clauses
from zp_hf.models.analyzer.heads.processing import Found, HeadProcessor
from zp_hf.models.processing import Threshold
from zp_hf.spans import Span

IMPOSSIBLE = -1e3


class ClauseProcessor(HeadProcessor):
    """It learns from every clause, not only those with a zero pronoun."""

    layer = "clause"

    def targets(self, window: Window) -> dict[str, ArrayLike]:
        edges = [
            piece.positions(predicate.clause, own) if predicate.clause else [IGNORED] * 2
            for _, piece, own in window.placed()
            for predicate in piece.predicates
        ]
        return dict(zip(("start_positions", "end_positions"), np.array(edges, np.int64).reshape(-1, 2).T, strict=True))

    def decode(self, found: Found) -> list[Span]:
        def edges(name: str) -> list[list[tuple[float, int]]]:
            return [
                [(score, found.offsets[at]) for score, at in zip(scores, positions, strict=True) if score > IMPOSSIBLE]
                for scores, positions in found.each(f"clause_{name}_scores", f"clause_{name}s")
            ]

        options = [
            [(start_score + end_score, start, end + 1) for start_score, start in starts for end_score, end in ends]
            for starts, ends in zip(edges("start"), edges("end"), strict=True)
        ]
        return choose_clauses(found.spans, options)

    def annotate(self, document: Document, values: Sequence[Span], threshold: Threshold) -> Document:
        pairs = zip(values, document.predicates, strict=True)  # an overlong sentence may be cut within a predicate
        return document.with_layer(self.layer, (Span(clause.start, max(clause.end, p.end)) for clause, p in pairs))
