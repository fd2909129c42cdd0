"""All that the review page shows for one doubt."""

from typing import Any

from zp_hf.annotation import index_at
from zp_hf.document import Document
from zp_hf.japanese.voices import Voices
from zp_hf.review.store import Review
from zp_hf.review.verdicts import filler_of, verdict_in
from zp_hf.spans import Span

_BEFORE, _AFTER = 40, 1  # sentences. A model looks for no antecedent further back.


def scene(review: Review, position: int) -> dict[str, Any]:
    """Give the sentences around a doubt, with their predicates and the phrases that may be arguments."""
    doubt = review.doubts[position]
    document, reviewed = review.documents[doubt.document], review.reviewed(doubt.document)
    own = index_at(document.sentences, doubt.predicate.start)
    sentences, voices = document.sentences[max(0, own - _BEFORE) : own + _AFTER + 1], Voices(document)
    shown = Span(sentences[0].start, sentences[-1].end)
    found = {p.shift(0): p.by_case() for p in document.predicates if shown.holds(p)}
    spans = {*found, *(p.shift(0) for p in reviewed.predicates if shown.holds(p))}
    predicates = [
        {
            "start": span.start,
            "end": span.end,
            "found": {case: _found(document, own) for case, own in found.get(span, {}).items() if own},
            "verdict": verdict_in(reviewed, span),
        }
        for span in sorted(spans, key=lambda span: span.start)
    ]
    return {
        "position": position,
        "doubt": doubt._asdict(),
        "id": document.id,
        "cases": review.cases,
        "exophors": document.exophors,
        "sentences": [
            {"start": s.start, "end": s.end, "text": document.text_of(s), "speaker": voices.speaker(s.end - 1)}
            for s in sentences
        ],
        "predicates": predicates,
        "phrases": _phrases(document, shown),
    }


def _found(document: Document, arguments: Any) -> dict[str, Any]:
    first = arguments[0]
    return {"filler": filler_of(arguments), "score": first.score, "text": first.span and document.text_of(first.span)}


def _phrases(document: Document, shown: Span) -> list[Span]:
    heads: list[Any] = [*document.predicates, *(document.nouns or ())]
    spans = [*document.mentions(), *(own.span for head in heads for own in head.arguments or ())]
    return list({span.end: span.shift(0) for span in spans if span and shown.holds(span)}.values())
