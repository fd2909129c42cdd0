"""Score arguments by the rules of cohesion-tools, the scorer behind published figures, for gold in any format."""

from collections import Counter
from collections.abc import Sequence

from zp_hf.annotation import index_at
from zp_hf.document import Document
from zp_hf.evaluation.counting import measures, pair_predicates
from zp_hf.schema import BASIC, Case, Labels
from zp_hf.spans import Argument, Predicate

KINDS = ("omitted", "direct")
CASE_NAMES: dict[str, str] = {case: case.name.lower() for case in Case}
_Counts = Counter[tuple[str, str, str]]  # by kind, by case, and by `right`, `answered` or `total`


def score_arguments(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, float]:
    """Give `omitted_f1`, `omitted_nominative_f1` and their like, for each kind and case that gold has.

    These always cover the four basic cases and the three basic exophors. A score of more names the rest, as
    `omitted+デ_f1` does. `exact_phrases` is the share of right phrases that also start where gold's do.
    """
    counts, starts = _count(gold, predicted, BASIC.exophors)
    theirs = labels_of(predicted)
    cases, exophors = (
        [name for name in own if name in other] for own, other in zip(labels_of(gold), theirs, strict=True)
    )
    further = [name for name in (*cases, *exophors) if name not in (*BASIC.cases, *BASIC.exophors)]
    groups = [("", BASIC.cases, counts), *((f"_{CASE_NAMES.get(case, case)}", (case,), counts) for case in cases)]
    if further:
        groups.append(("+" + "+".join(further), tuple(cases), _count(gold, predicted, exophors)[0]))
    scores: dict[str, float] = {}
    for kind, (name, covered, own) in ((kind, group) for kind in KINDS for group in groups):
        right, answered, total = (sum(own[kind, case, n] for case in covered) for n in ("right", "answered", "total"))
        scores |= measures(kind + name, right, answered, total) if total else {}
    return scores | ({"exact_phrases": sum(starts) / len(starts)} if starts else {})


def labels_of(documents: Sequence[Document]) -> Labels:
    """Give the basic cases and exophors, and then any others that the documents know."""
    cases = (case for document in documents for p in document.predicates for case in p.known_cases or ())
    return BASIC.plus(cases, (exophor for document in documents for exophor in document.exophors))


def _count(
    gold: Sequence[Document], predicted: Sequence[Document], exophors: Sequence[str]
) -> tuple[_Counts, list[bool]]:
    counts: _Counts = Counter()
    starts = []
    for truth, guess in zip(gold, predicted, strict=True):
        known = {None, *exophors} & {None, *truth.exophors}
        for predicate, found in pair_predicates(truth, guess):
            answers = {a.case: a for a in reversed((found and found.arguments) or []) if a.exophor in known}
            for case, listed in predicate.by_case().items():
                options, answer = [a for a in listed if a.exophor in known], answers.get(case)
                match = answer and next((a for a in options if _referent(truth, a) == _referent(truth, answer)), None)
                if answer and (kind := _kind(match) if match else _kind_of_wrong(truth, predicate, answer)):
                    counts[kind, case, "answered"] += 1
                if wanted := match or next((a for a in options if not a.optional), None):
                    counts[_kind(wanted), case, "total"] += 1
                if answer and match:
                    counts[_kind(match), case, "right"] += 1
                    starts += [answer.start == match.start] * (answer.end is not None and answer.end == match.end)
    return counts, starts


def _referent(gold: Document, argument: Argument) -> str | int | None:
    """A span stands for the base phrase of its last character, or for that character if gold has no base phrases."""
    if argument.end is None:
        return argument.exophor
    return index_at(gold.phrases, argument.end - 1) if gold.phrases else argument.end


def _kind_of_wrong(gold: Document, predicate: Predicate, argument: Argument) -> str | None:
    """Gold's dependencies decide, if it has them. The predicate's own phrase or a later sentence is no answer."""
    if not gold.phrases or argument.end is None:
        return _kind(argument)
    own, other = index_at(gold.phrases, predicate.start), index_at(gold.phrases, argument.end - 1)
    if own == other or index_at(gold.sentences, argument.end - 1) > index_at(gold.sentences, predicate.start):
        return None
    return "direct" if gold.phrases[own].head == other - own or gold.phrases[other].head == own - other else "omitted"


def _kind(argument: Argument) -> str:
    return "omitted" if argument.omitted else "direct"
