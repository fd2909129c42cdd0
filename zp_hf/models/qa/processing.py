"""Encode for the QA model, and decode by the null-score rule of Iwata et al., section 3.1."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence, Set
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from zp_hf.corpora.rows import with_predicate
from zp_hf.document import Document
from zp_hf.encoding.batching import Arrays
from zp_hf.models.processing import Processor, Threshold
from zp_hf.models.qa.windows import Query, QueryEncoder, QueryWindow
from zp_hf.models.settings import QASettings
from zp_hf.schema import from_label, to_label
from zp_hf.spans import Span


class Candidate(NamedTuple):
    """A window's best answer supposing that there is one. `score` is the probability of its class, or else its own."""

    query: Query
    margin: float
    span: Span
    label: int
    score: float


class SpanProcessor(Processor[QueryWindow]):
    """For a model that answers each query with a span of its context."""

    settings: QASettings

    def __init__(self, tokenizer: Any, settings: QASettings) -> None:
        super().__init__(tokenizer, settings)
        self._encoder = QueryEncoder(self.tokenize, settings)

    @abstractmethod
    def queries(self, document: Document) -> list[Query]:
        """List what to ask about a document."""

    def windows(self, documents: Sequence[Document]) -> list[list[QueryWindow]]:
        return self._encoder.windows([self.queries(document) for document in documents])

    def training_windows(self, documents: Sequence[Document]) -> list[QueryWindow]:
        windows = (window for window in super().training_windows(documents) if window.query.answers is not None)
        return [window for window in windows if window.target()[0] or not self.settings.always_answer]

    def input_ids(self, window: QueryWindow) -> list[int]:
        return self._encoder.input_ids(window)

    def collate(self, windows: Sequence[QueryWindow], given: bool = True, targets: bool = True) -> Arrays:
        return self._encoder.collate(windows, targets)

    def decode(self, window: QueryWindow, arrays: Arrays) -> Candidate:
        margin, start, end, label, score = (
            arrays[n].item() for n in ("margins", "starts", "ends", "classes", "scores")
        )
        return Candidate(window.query, margin, window.to_span(start, end), label, score)

    def _decided(self, outputs: Sequence[Candidate], threshold: Threshold) -> Iterator[Candidate | None]:
        """Take for each query the window with the widest margin, unless the null score wins and may be used."""
        for _, own in groupby(outputs, key=attrgetter("query")):
            best = max(own, key=attrgetter("margin"))
            yield best if self.settings.always_answer or threshold.keeps(best.margin) else None


class IdentifyingProcessor(SpanProcessor):
    """Asks for the clause of each predicate that has a zero pronoun. Its rows are those of `npcmj_zp`."""

    @property
    def layers(self) -> Set[str]:
        return {"clause"} if self.settings.detection_only else {"clause", "zero_pronouns"}

    def _read_row(self, row: Any) -> Document:
        return with_predicate(row)

    def queries(self, document: Document) -> list[Query]:
        queries = []
        for sentence, predicates in document.by_sentence():
            context = document.text_of(sentence)
            for p in predicates:
                clauses = [p.clause.shift(-sentence.start)] if p.clause and p.zero_pronouns else []
                known = (clauses, to_label(p.zero_pronouns or ())) if p.is_labelled else (None, None)
                queries.append(Query(context, p.text, p.shift(-sentence.start), *known))
        return queries

    def annotate(self, document: Document, outputs: Sequence[Any], given: bool, threshold: Threshold) -> Document:
        origins = [sentence.start for sentence, predicates in document.by_sentence() for _ in predicates]
        names, predicates = self.settings.id2label or {}, []
        for predicate, origin, best in zip(
            document.predicates, origins, self._decided(outputs, threshold), strict=True
        ):
            pronouns = (
                []
                if best is None
                else None
                if self.settings.detection_only
                else from_label(names[best.label], best.score)
            )
            predicates.append(replace(predicate, clause=best and best.span.shift(origin), zero_pronouns=pronouns))
        return replace(document, predicates=predicates)
