"""Score arguments by the rules of cohesion-tools, the scorer behind published figures, for gold in any format."""

from collections import Counter
from collections.abc import Iterator, Sequence

from zp_hf.annotation import index_at
from zp_hf.document import Document
from zp_hf.evaluation.counting import has_layer, measures, pair_predicates, referent_of
from zp_hf.evaluation.entities import count_links
from zp_hf.schema import BASIC, BRIDGING, Case, Labels
from zp_hf.spans import Argument, Noun, Predicate

KINDS = ("omitted", "direct")
CASE_NAMES: dict[str, str] = {case: case.name.lower() for case in Case}
_Counts = Counter[tuple[str, str, str]]  # by kind, by case, and by `right`, `answered` or `total`


def score_arguments(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, float]:
    """Give `omitted_f1`, `omitted_nominative_f1` and their like, for each kind and case, and the scores of nouns.

    These always cover the four basic cases and the three basic exophors. A score of more names the rest, as
    `omitted+デ_f1` does. `exact_phrases` is the share of right phrases that also start where gold's do.
    """
    ours, theirs = labels_of(gold), labels_of(predicted)
    shared = BASIC.plus(*(filter(other.__contains__, own) for own, other in zip(ours, theirs, strict=True)))
    counts, starts = _count(gold, predicted, BASIC.exophors)
    totals = _totals(counts, count_links(gold, predicted, BASIC.exophors), BASIC)
    totals |= {f"{k}_{CASE_NAMES.get(case, case)}": _sum(counts, [k], [case]) for k in KINDS for case in shared.cases}
    if shared != BASIC:
        totals |= _totals(
            _count(gold, predicted, shared.exophors)[0], count_links(gold, predicted, shared.exophors), shared
        )
    scores = {key: value for name, own in totals.items() if own[2] for key, value in measures(name, *own).items()}
    return scores | ({"exact_phrases": sum(starts) / len(starts)} if starts else {})


def _totals(counts: _Counts, links: list[int], labels: Labels) -> dict[str, list[int]]:
    exophors = "".join(f"+{name}" for name in labels.exophors if name not in BASIC.exophors)
    further = "".join(f"+{name}" for name in labels.cases if name not in BASIC.cases) + exophors
    groups = {kind: [kind] for kind in KINDS} | {"all_arguments": list(KINDS), "event_nouns": ["event"]}
    totals = {name + further: _sum(counts, kinds, labels.cases) for name, kinds in groups.items()}
    return totals | {f"bridging{exophors}": _sum(counts, ["other"], [BRIDGING]), f"coreference{exophors}": links}


def _sum(counts: _Counts, kinds: Sequence[str], cases: Sequence[str]) -> list[int]:
    return [sum(counts[kind, case, n] for kind in kinds for case in cases) for n in ("right", "answered", "total")]


def labels_of(documents: Sequence[Document]) -> Labels:
    """Give the basic cases and exophors, and then any others that the documents know."""
    cases = (case for document in documents for p in document.predicates for case in p.known_cases or ())
    return BASIC.plus(cases, (exophor for document in documents for exophor in document.exophors))


def _count(
    gold: Sequence[Document], predicted: Sequence[Document], exophors: Sequence[str]
) -> tuple[_Counts, list[bool]]:
    counts: _Counts = Counter()
    starts, has_arguments = [], has_layer(predicted, "arguments")
    for truth, guess in zip(gold, predicted, strict=True):
        known = {None, *exophors} & {None, *truth.exophors}
        for head, found, group in _pairs(truth, guess, has_arguments):
            answers = {a.case: a for a in reversed((found and found.arguments) or []) if a.exophor in known}
            for case, listed in head.by_case().items():
                options, answer = [a for a in listed if a.exophor in known], answers.get(case)
                match = answer and next((a for a in options if _referent(truth, a) == _referent(truth, answer)), None)
                if answer and (kind := _kind(match) if match else _kind_of_wrong(truth, head, answer)):
                    counts[group or kind, case, "answered"] += 1
                if wanted := match or next((a for a in options if not a.optional), None):
                    counts[group or _kind(wanted), case, "total"] += 1
                if answer and match:
                    counts[group or _kind(match), case, "right"] += 1
                if answer and match and not group and answer.end is not None and answer.end == match.end:
                    starts.append(answer.start == match.start)
    return counts, starts


def _pairs(
    gold: Document, predicted: Document, has_arguments: bool
) -> Iterator[tuple[Predicate | Noun, Predicate | Noun | None, str]]:
    """Give a noun the groups that it is scored in. Without base phrases, gold marks no events, so it is in both."""
    yield from ((*pair, "") for pair in pair_predicates(gold, predicted) if has_arguments)
    found = {referent_of(gold, noun.end): noun for noun in predicted.nouns or ()}
    for noun in gold.nouns or () if predicted.nouns is not None else ():
        groups = ["event" if noun.event else "other"] if gold.phrases else ["event", "other"]
        yield from ((noun, found.get(referent_of(gold, noun.end)), group) for group in groups)


def _referent(gold: Document, argument: Argument) -> str | int | None:
    return argument.exophor if argument.end is None else referent_of(gold, argument.end)


def _kind_of_wrong(gold: Document, head: Predicate | Noun, argument: Argument) -> str | None:
    """Gold's dependencies decide, if it has them. The head's own phrase or a later sentence is no answer."""
    if not gold.phrases or argument.end is None:
        return _kind(argument)
    offset = head.end - 1 if isinstance(head, Noun) else head.start
    own, other = index_at(gold.phrases, offset), index_at(gold.phrases, argument.end - 1)
    if own == other or index_at(gold.sentences, argument.end - 1) > index_at(gold.sentences, offset):
        return None
    return "direct" if gold.phrases[own].head == other - own or gold.phrases[other].head == own - other else "omitted"


def _kind(argument: Argument) -> str:
    return "omitted" if argument.omitted else "direct"
