"""Detection and identification scores, as fractions from 0 to 1.

- *Detection* is right when gold has a zero pronoun and the predicted clause is exact. As in Table 2 of Iwata et al., a
  wrong clause there counts only as a miss.
- *Strict detection* counts a wrong clause as a false alarm too.
- *Identification* is right when gold has a zero pronoun and the predicted class is gold's, whatever the clause.
"""

from collections.abc import Sequence
from typing import NamedTuple

from zp_hf.annotation import span_at
from zp_hf.document import Document
from zp_hf.evaluation.counting import has_layer, measures, pair_predicates
from zp_hf.schema import NONE, PredicateKind, to_label
from zp_hf.spans import Predicate, Span


class Verdict(NamedTuple):
    """The clause of a predicate if it has a zero pronoun, and its class. A detection-only model names no class."""

    clause: Span | None
    label: str | None

    @classmethod
    def of(cls, predicate: Predicate, origin: int = 0) -> Verdict:
        """The clause's offsets count from `origin`."""
        pronouns, clause = predicate.zero_pronouns, predicate.clause and predicate.clause.shift(-origin)
        return cls(None if pronouns == [] else clause, None if pronouns is None else to_label(pronouns))


_NULL = Verdict(None, NONE)


def has_pronouns(gold: Sequence[Document], predicted: Sequence[Document]) -> bool:
    """Whether both sides speak of zero pronouns."""
    return any(p.is_labelled for d in gold for p in d.predicates) and has_layer(predicted, "zero_pronouns", "clause")


def score_pronouns(gold: Sequence[Document], predicted: Sequence[Document], from_text: bool) -> dict[str, float]:
    """Score within gold's sentences. A found predicate counts only if its offsets are exact.

    The zero pronouns of a missed predicate are misses, and those of an invented one are false alarms. With given
    predicates, verbs and adjectives are also scored apart, with the prefix `verb_adjective_`.
    """
    pairs: list[tuple[Verdict, Verdict, bool]] = []
    matched = invented = 0
    for truth, guess in zip(gold, predicted, strict=True):
        for predicate, found in pair_predicates(truth, guess):
            exact = found if found and found.shift(0) == predicate.shift(0) else None
            matched += exact is not None
            if predicate.is_labelled:
                is_nominal = predicate.kind in (None, PredicateKind.NOMINAL)
                pairs.append((Verdict.of(predicate), Verdict.of(exact) if exact else _NULL, is_nominal))
        spans = {predicate.shift(0) for predicate in truth.predicates}
        for found in () if truth.partial else guess.predicates:  # a partial one does not say that the others are none
            if found.shift(0) not in spans and span_at(truth.sentences, found.start):
                pairs.append((_NULL, Verdict.of(found), True))
                invented += 1
    scores = score_verdicts([pair[0] for pair in pairs], [pair[1] for pair in pairs])
    if from_text:
        return measures("predicates", matched, matched + invented, sum(len(d.predicates) for d in gold)) | scores
    some = [pair for pair in pairs if not pair[2]]
    subset = score_verdicts([pair[0] for pair in some], [pair[1] for pair in some]) if some else {}
    return scores | {f"verb_adjective_{name}": value for name, value in subset.items()}


def tasks_of(predicted: Sequence[Verdict]) -> list[str]:
    """Name the tasks that a system does: a detection-only model names no classes, and the tagger no clauses."""
    has_clauses = any(answer.clause for answer in predicted) or all(a.label in (None, NONE) for a in predicted)
    has_classes = all(answer.label is not None for answer in predicted)
    return ["detection", "strict_detection"] * has_clauses + ["identification"] * has_classes


def count(task: str, gold: Sequence[Verdict], predicted: Sequence[Verdict]) -> tuple[int, int, int]:
    """Count a task's right answers, the answers that its precision is over, and the gold ones."""
    if task == "identification":  # labels are compared as strings, so a class that the model never saw is a miss
        right = sum(g.label == p.label != NONE for g, p in zip(gold, predicted, strict=True))
        return right, sum(p.label != NONE for p in predicted), sum(g.label != NONE for g in gold)
    pairs = [(g.clause, p.clause) for g, p in zip(gold, predicted, strict=True) if p.clause is not None]
    right, invented = sum(g == p for g, p in pairs), sum(g is None for g, _ in pairs)
    return right, right + invented if task == "detection" else len(pairs), sum(g.clause is not None for g in gold)


def score_verdicts(
    gold: Sequence[Verdict], predicted: Sequence[Verdict], tasks: Sequence[str] | None = None
) -> dict[str, float]:
    """Give `<task>_<measure>` for these tasks, or else for those that the system does."""
    scores: dict[str, float] = {}
    for task in tasks or tasks_of(predicted):
        scores |= measures(task, *count(task, gold, predicted))
    return scores
