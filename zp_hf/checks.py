"""Check that a Document's layers fit its text and each other."""

from collections.abc import Sequence
from itertools import pairwise

from zp_hf.annotation import Annotation, span_at
from zp_hf.errors import ZpError
from zp_hf.spans import Argument, Noun, Predicate, Span


def check_layers(document: Annotation) -> None:
    """Raise `ZpError` at the first fault."""
    _check_order(document, "sentence", document.sentences)
    _check_order(document, "phrase", document.phrases or ())
    _check_order(document, "predicate", document.predicates, may_overlap=True)
    _check_order(document, "false predicate", document.false_predicates or (), may_overlap=True)
    for predicate in document.predicates:
        sentence = span_at(document.sentences, predicate.start)
        if sentence is None or not sentence.holds(predicate):
            raise ZpError(f"the predicate at {_at(predicate)} is in no one sentence. Correct it.")
        if clause := predicate.clause:
            _check_span(document, "clause", clause)
            if not (sentence.holds(clause) and clause.holds(predicate)):
                raise ZpError(f"the clause at {_at(clause)} must hold its predicate and lie in its sentence.")
        for argument in predicate.arguments or ():
            _check_argument(document, predicate, argument)
    _check_order(document, "markup", document.markup or ())
    _check_order(document, "turn", document.turns or ())
    for before, noun in zip([Span(0, 0), *(document.nouns or ())], document.nouns or (), strict=False):
        _check_span(document, "noun", noun)
        if noun.end < before.end or not span_at(document.sentences, noun.end - 1):
            raise ZpError(f"the noun at {_at(noun)} is out of order, or in no sentence. Sort the nouns by their ends.")
        for argument in noun.arguments or ():
            _check_argument(document, noun, argument)
    for entity in document.entities or ():
        for mention in (*entity.mentions, *entity.near):
            _check_span(document, "mention", mention)
        if entity.exophor not in (None, *document.exophors):
            raise ZpError(f"an entity has the exophor {entity.exophor!r}. Give null or {', '.join(document.exophors)}.")
    for answer in (answer for question in document.questions or () for answer in question.answers or ()):
        _check_span(document, "answer", answer)


def _check_order(document: Annotation, name: str, spans: Sequence[Span], may_overlap: bool = False) -> None:
    for before, span in pairwise([Span(0, 0), *spans]):
        _check_span(document, name, span)
        if span.start < (before.start if may_overlap else before.end):
            raise ZpError(f"the {name} at {_at(span)} is out of order. Sort the {name}s, or correct its offsets.")


def _check_argument(document: Annotation, predicate: Predicate | Noun, argument: Argument) -> None:
    place = f"the {argument.case} of the {type(predicate).__name__.lower()} at {_at(predicate)}"
    if argument.case not in predicate.by_case():
        raise ZpError(f"{place} is none of its known_cases. Correct it, or list the cases there.")
    if argument.exophor is None:
        _check_span(document, "argument", argument)
    elif argument.exophor not in document.exophors:
        raise ZpError(f"{place} has the exophor {argument.exophor!r}. Give null or {', '.join(document.exophors)}.")
    elif (argument.start, argument.end) != (None, None):
        raise ZpError(f"{place} is both a span and an exophor. Make one of them null.")


def _check_span(document: Annotation, name: str, span: Span | Argument) -> None:
    if span.start is None or span.end is None or not 0 <= span.start < span.end <= len(document.text):
        raise ZpError(f"the {name} at {_at(span)} is no span of the {len(document.text)}-character text. Correct it.")
    if (stated := getattr(span, "text", None)) not in (None, words := document.text[span.start : span.end]):
        raise ZpError(f"the {name} at {_at(span)} is {words!r}, not {stated!r}. Correct its offsets.")


def _at(span: Span | Argument) -> str:
    return f"{span.start}:{span.end}"
