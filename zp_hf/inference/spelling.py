"""Give the model one spelling of a text, and carry offsets between that and the user's."""

import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from itertools import accumulate

import regex

from zp_hf.document import Argument, Document, Predicate, Sentence, Span

# Half-width kana, and enclosed or squared words such as ㈱ and ㍿. The training data has the other wide and odd forms.
_COMPATIBLE = r"\uff61-\uff9f\u3220-\u3243\u3280-\u32b0\u32ff-\u3357\u337b-\u337f"
_WIDENED = regex.compile(f"[{_COMPATIBLE}]")
_UNUSUAL = regex.compile(rf"[{_COMPATIBLE}\p{{GCB=Extend}}\p{{GCB=ZWJ}}\p{{GCB=SpacingMark}}\p{{GCB=RI}}\p{{GCB=V}}]")


@dataclass(frozen=True)
class Spelling:
    """A text in composed, full-width form. No span that it maps back splits what a reader sees as one character."""

    original: str
    text: str
    original_edges: list[int]
    edges: list[int]

    @classmethod
    def of(cls, original: str) -> "Spelling | None":
        """Give None for the usual text, which needs no other spelling."""
        if not _UNUSUAL.search(original):
            return None
        units = regex.findall(r"\X", original)
        spelt = [unicodedata.normalize("NFKC" if _WIDENED.search(unit) else "NFC", unit) for unit in units]
        return cls(original, "".join(spelt), *([0, *accumulate(map(len, parts))] for parts in (units, spelt)))

    def forward(self, span: Span) -> Span:
        """Give the least span of the model's spelling that covers one of the user's."""
        first, last = bisect_right(self.original_edges, span.start) - 1, bisect_left(self.original_edges, span.end)
        return Span(self.edges[first], self.edges[last])

    def back(self, span: Span) -> Span:
        """Move each edge up to the next whole character. So spans keep their order, and one may become empty."""
        return Span(*(self.original_edges[bisect_left(self.edges, edge)] for edge in (span.start, span.end)))

    def sentences(self, sentences: list[Sentence]) -> list[Sentence]:
        """Carry sentences back."""
        return [Sentence(span.start, span.end) for span in map(self.back, sentences) if span.start < span.end]

    def restore(self, analysed: Document, asked: Document, given: bool) -> Document:
        """Carry the analysis back to the document that was `asked` about, whose predicates may be `given`."""
        spans = asked.predicates if given else map(self.back, analysed.predicates)
        pairs = zip(spans, analysed.predicates, strict=True)
        return replace(asked, predicates=[self._predicate(span, p) for span, p in pairs if span.start < span.end])

    def _predicate(self, span: Span, predicate: Predicate) -> Predicate:
        clause = predicate.clause and self.back(predicate.clause)
        return replace(
            predicate,
            start=span.start,
            end=span.end,
            text=self.original[span.start : span.end],
            clause=clause and Span(min(clause.start, span.start), max(clause.end, span.end)),
            arguments=predicate.arguments and [self.argument(argument) for argument in predicate.arguments],
        )

    def argument(self, argument: Argument) -> Argument:
        """Carry an argument back, as the whole characters that it touches."""
        if argument.start is None or argument.end is None:
            return argument
        start = self.original_edges[bisect_right(self.edges, argument.start) - 1]
        end = self.original_edges[bisect_left(self.edges, argument.end)]
        return replace(argument, start=start, end=end, text=self.original[start:end])
