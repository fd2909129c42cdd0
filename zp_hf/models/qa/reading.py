"""Encode and decode for reading comprehension: Takahashi et al. (2019), section 4."""

from collections.abc import Iterable, Sequence, Set
from typing import Any

from msgspec.structs import replace

from zp_hf.corpora.rows import with_question
from zp_hf.document import Document
from zp_hf.japanese.questions import PREFACE, SENTENCES, TEMPLATES, exophor_at, inflected
from zp_hf.models.processing import Threshold
from zp_hf.models.qa.processing import Candidate, IdentifyingProcessor, SpanProcessor
from zp_hf.models.qa.windows import Query
from zp_hf.models.settings import QASettings
from zp_hf.spans import Answer, Argument, Predicate, Span


class ReadingProcessor(SpanProcessor):
    """Asks a Document's questions, or else the paper's three about each predicate. Its rows have SQuAD's shape."""

    @property
    def layers(self) -> Set[str]:
        return {"questions", "arguments"}

    def _read_row(self, row: Any) -> Document:
        return with_question(row)

    def count(self, documents: Iterable[Document]) -> int:
        return sum(question.answers is not None for document in documents for question in document.questions or ())

    def queries(self, document: Document) -> list[Query]:
        if document.questions is not None:
            return [Query(document.text, question.text, answers=question.answers) for question in document.questions]
        queries: list[Query] = []
        for context, predicate in _contexts(document):
            phrase = document.text_of(inflected(document.text, predicate, context.end))
            queries += (Query(PREFACE + document.text_of(context), t.format(phrase)) for t in TEMPLATES.values())
        return queries

    def annotate(self, document: Document, outputs: Sequence[Any], given: bool, threshold: Threshold) -> Document:
        decided = self._decided(outputs, threshold)
        if document.questions is not None:
            questions = [
                replace(q, answers=[Answer(b.span.start, b.span.end, document.text_of(b.span), b.score)] if b else [])
                for q, b in zip(document.questions, decided, strict=True)
            ]
            return replace(document, questions=questions)
        cases, predicates = list(map(str, TEMPLATES)), []
        for context, predicate in _contexts(document):
            arguments = [_argument(document, context, case, best) for case in cases if (best := next(decided))]
            predicates.append(replace(predicate, arguments=arguments, known_cases=cases))
        return replace(document, predicates=predicates)


def span_processor(tokenizer: Any, settings: QASettings) -> SpanProcessor:
    """Give the processor for the kind of query that a QA model answers."""
    return (ReadingProcessor if settings.reading else IdentifyingProcessor)(tokenizer, settings)


def _argument(document: Document, context: Span, case: str, best: Candidate) -> Argument:
    """The model never learns of direct arguments, so each is taken to be omitted."""
    if exophor := exophor_at(PREFACE, best.span):
        return Argument(case, True, exophor=exophor.value, score=best.score)
    span = best.span.shift(context.start - len(PREFACE))
    return Argument(case, True, span.start, span.end, document.text_of(span), score=best.score)


def _contexts(document: Document) -> list[tuple[Span, Predicate]]:
    return [
        (Span(document.sentences[max(0, index + 1 - SENTENCES)].start, sentence.end), predicate)
        for index, (sentence, predicates) in enumerate(document.by_sentence())
        for predicate in predicates
    ]
