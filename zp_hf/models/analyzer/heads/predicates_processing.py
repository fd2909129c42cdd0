"""The targets and the answers of the head that finds predicates."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.windows import Window
from zp_hf.models.analyzer.heads.processing import Found, HeadProcessor
from zp_hf.models.analyzer.tags import FIRST, INSIDE, OUTSIDE
from zp_hf.models.processing import Threshold
from zp_hf.spans import Predicate, Span


class PredicateProcessor(HeadProcessor):
    """A partial Document teaches it nothing."""

    layer = "predicates"
    by_character = ("tags",)

    def is_taught_by(self, document: Document) -> bool:
        return bool(document.predicates) and not document.partial

    def targets(self, window: Window) -> dict[str, ArrayLike]:
        tags = []
        for excerpt, piece, _ in window.placed():
            marks = np.full(piece.span.end - piece.span.start, OUTSIDE)
            for first, last in (piece.positions(predicate, 0) for predicate in piece.predicates):
                marks[first], marks[first + 1 : last + 1] = FIRST, INSIDE
            tags.append(np.full_like(marks, IGNORED) if piece.is_context or excerpt.document.partial else marks)
        return {"tags": np.concatenate(tags)}

    def decode(self, found: Found) -> list[Span]:
        return found.spans

    def annotate(self, document: Document, values: Sequence[Span], threshold: Threshold) -> Document:
        return replace(
            document, predicates=[Predicate(span.start, span.end, document.text_of(span)) for span in values]
        )
