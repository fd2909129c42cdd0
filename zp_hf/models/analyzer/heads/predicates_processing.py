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
    """A partial Document teaches it nothing, unless it was reviewed. Then it teaches the words that were decided."""

    layer = "predicates"
    by_character = ("tags",)

    def is_taught_by(self, document: Document) -> bool:
        return bool(document.predicates) and not document.partial

    def targets(self, window: Window) -> dict[str, ArrayLike]:
        tags = []
        for excerpt, piece, _ in window.placed():
            document, (start, end) = excerpt.document, (piece.span.start, piece.span.end)
            marks = np.full(end - start, IGNORED if piece.is_context or document.partial else OUTSIDE)
            if not (piece.is_context or (document.partial and document.false_predicates is None)):
                for own in piece.rejected(document):
                    marks[own.start - start : own.end - start] = OUTSIDE
                for first, last in (piece.positions(predicate, 0) for predicate in piece.predicates):
                    marks[first], marks[first + 1 : last + 1] = FIRST, INSIDE
            tags.append(marks)
        return {"tags": np.concatenate(tags)}

    def decode(self, found: Found) -> list[Span]:
        return found.spans

    def annotate(self, document: Document, values: Sequence[Span], threshold: Threshold) -> Document:
        return replace(
            document, predicates=[Predicate(span.start, span.end, document.text_of(span)) for span in values]
        )
