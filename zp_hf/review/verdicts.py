"""What a person decides about a predicate, and how a reviewed Document keeps it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import field
from msgspec.structs import replace

from zp_hf.annotation import span_at
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.schema import Part
from zp_hf.spans import Argument, Predicate, Span


class Filler(Part, frozen=True, omit_defaults=False):
    """A phrase or an exophor."""

    omitted: bool
    start: int | None = None
    end: int | None = None
    exophor: str | None = None


class Verdict(Part, frozen=True, omit_defaults=False):
    """`cases` has only those that were decided, with None where nothing fills one."""

    is_predicate: bool = True
    cases: dict[str, Filler | None] = field(default_factory=dict)


class Doubt(NamedTuple):
    """An argument that a model found, in the document of this number."""

    score: float
    document: int
    predicate: Span
    case: str


def least_sure_first(documents: Sequence[Document]) -> list[Doubt]:
    """List every argument of a predicate once."""
    doubts = [
        Doubt(1.0 if own[0].score is None else own[0].score, number, predicate.shift(0), case)
        for number, document in enumerate(documents)
        for predicate in document.predicates
        for case, own in predicate.by_case().items()
        if own
    ]
    return sorted(doubts, key=lambda doubt: doubt.score)


def unreviewed(document: Document) -> Document:
    """Keep the text and its layout, and none of a model's answers."""
    bare = replace(document.unanswered(), predicates=[], questions=None, extra={})
    return replace(bare, partial=True, known_exophors=document.known_exophors, false_predicates=[])


def verdict_in(reviewed: Document, span: Span) -> Verdict | None:
    """Give what was decided about these words, if anything."""
    if span in (reviewed.false_predicates or ()):
        return Verdict(is_predicate=False)
    for predicate in (own for own in reviewed.predicates if own.shift(0) == span):
        return Verdict(cases={case: filler_of(own) for case, own in predicate.by_case().items()})
    return None


def filler_of(arguments: Sequence[Argument]) -> Filler | None:
    return next((Filler(own.omitted, own.start, own.end, own.exophor) for own in arguments), None)


def with_verdict(reviewed: Document, span: Span, verdict: Verdict | None) -> Document:
    """Put a verdict in place of any earlier one. None leaves the words undecided."""
    predicates = [own for own in reviewed.predicates if own.shift(0) != span]
    rejected = [own for own in reviewed.false_predicates or () if own != span]
    if verdict and verdict.is_predicate:
        arguments = [_argument(reviewed, span, case, own) for case, own in verdict.cases.items() if own]
        words, cases = reviewed.text_of(span), list(verdict.cases)
        predicates.append(Predicate(span.start, span.end, words, arguments=arguments, known_cases=cases))
    elif verdict:
        rejected.append(span)
    for spans in (predicates, rejected):
        spans.sort(key=lambda own: own.start)
    (changed := replace(reviewed, predicates=predicates, false_predicates=rejected)).check()
    return changed


def _argument(document: Document, predicate: Span, case: str, filler: Filler) -> Argument:
    argument = Argument(case, filler.omitted, filler.start, filler.end, exophor=filler.exophor)
    if (span := argument.span) is None:
        return argument
    sentence = span_at(document.sentences, span.start)
    if not (sentence and sentence.holds(span)) or predicate.start < span.end <= predicate.end:
        raise ZpError("an argument lies in one sentence, and is not its own predicate. Select other words.")
    return replace(argument, text=document.text_of(span))
