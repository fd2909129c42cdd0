"""Detection and identification scores, as fractions from 0 to 1.

- *Detection* is right when gold has a zero pronoun and the predicted clause is exact. As in Table 2 of Iwata et al., a
  wrong clause there counts only as a miss.
- *Strict detection* counts a wrong clause as a false alarm too.
- *Identification* is right when gold has a zero pronoun and the predicted class is gold's, whatever the clause.
"""

from collections.abc import Sequence
from itertools import groupby

from zp_hf.answers import Answer, Candidate
from zp_hf.document import Document, PredicateKind
from zp_hf.errors import ZpError
from zp_hf.labels import NONE

MEASURES = ("precision", "recall", "f1")


def tasks_of(predicted: Sequence[Answer]) -> list[str]:
    """Name the tasks that a system does: a detection-only model names no classes, and the tagger no clauses."""
    has_clauses = any(answer.clause for answer in predicted) or all(a.label in (None, NONE) for a in predicted)
    has_classes = all(answer.label is not None for answer in predicted)
    return ["detection", "strict_detection"] * has_clauses + ["identification"] * has_classes


def count(task: str, gold: Sequence[Answer], predicted: Sequence[Answer]) -> tuple[int, int, int]:
    """Count a task's right answers, the answers that its precision is over, and the gold ones."""
    _check_lengths(gold, predicted)
    if task == "identification":  # labels are compared as strings, so a class that the model never saw is a miss
        right = sum(g.label == p.label != NONE for g, p in zip(gold, predicted, strict=True))
        return right, sum(p.label != NONE for p in predicted), sum(g.label != NONE for g in gold)
    pairs = [(g.clause, p.clause) for g, p in zip(gold, predicted, strict=True) if p.clause is not None]
    right, invented = sum(g == p for g, p in pairs), sum(g is None for g, _ in pairs)
    return right, right + invented if task == "detection" else len(pairs), sum(g.clause is not None for g in gold)


def score(gold: Sequence[Answer], predicted: Sequence[Answer], tasks: Sequence[str] | None = None) -> dict[str, float]:
    """Give `<task>_<measure>` for these tasks, or else for those that the system does."""
    scores: dict[str, float] = {}
    for task in tasks or tasks_of(predicted):
        scores |= measures(task, *count(task, gold, predicted))
    return scores


def score_by_head(gold: Sequence[Document], predicted: Sequence[Answer]) -> dict[str, float]:
    """Score an answer for each labelled predicate: for all heads, and with the prefix `verb_adjective_` for those."""
    labelled = [
        (predicate.kind, Answer.of(predicate, sentence.start))
        for document in gold
        for sentence, predicates in document.by_sentence()
        for predicate in predicates
        if predicate.is_labelled
    ]
    scores = score([answer for _, answer in labelled], predicted)
    if some := [i for i, (kind, _) in enumerate(labelled) if kind not in (None, PredicateKind.NOMINAL)]:
        subset = score([labelled[i][1] for i in some], [predicted[i] for i in some])
        scores |= {f"verb_adjective_{name}": value for name, value in subset.items()}
    return scores


def score_documents(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, float]:
    """Score analyses of the same texts, within gold's sentences. Predicates match only if their offsets are equal.

    The zero pronouns of a missed predicate are misses, and those of an invented one are false alarms.
    """
    _check_lengths(gold, predicted)
    null = Answer(None, NONE)
    pairs, matched, found, total = [], 0, 0, 0
    for truth, guess in zip(gold, predicted, strict=True):
        annotated = {offset for sentence in truth.sentences for offset in range(sentence.start, sentence.end)}
        guesses = {(p.start, p.end): Answer.of(p) for p in guess.predicates if p.start in annotated}
        if truth.partial:  # it does not say that the others are none
            guesses = {span: guesses[span] for p in truth.predicates if (span := (p.start, p.end)) in guesses}
        found, total = found + len(guesses), total + len(truth.predicates)
        for predicate in truth.predicates:
            answer = guesses.pop((predicate.start, predicate.end), None)
            matched += answer is not None
            if predicate.is_labelled:
                pairs.append((Answer.of(predicate), answer or null))
        pairs += ((null, answer) for answer in guesses.values())
    return measures("predicates", matched, found, total) | score([g for g, _ in pairs], [p for _, p in pairs])


def best_threshold(gold: Sequence[Answer], candidates: Sequence[Candidate]) -> float:
    """Find the null threshold with the best identification F1, or strict detection F1 if there are no classes.

    It lies midway between two margins. If no threshold gets anything right, the paper's 0 is kept.
    """
    total = sum(answer.clause is not None for answer in gold)
    pairs = sorted(zip(candidates, gold, strict=True), key=lambda pair: -pair[0].margin)
    steps = [
        (margin, [_is_right(candidate.answer, truth) for candidate, truth in tied])
        for margin, tied in groupby(pairs, key=lambda pair: pair[0].margin)
    ]
    best_f1 = threshold = 0.0
    right = answered = 0
    for index, (margin, outcomes) in enumerate(steps):
        right += sum(outcomes)
        answered += len(outcomes)
        if (f1 := 2 * right / (answered + total)) > best_f1:
            below = steps[index + 1][0] if index + 1 < len(steps) else margin - 1
            best_f1, threshold = f1, (margin + below) / 2
    return threshold


def _is_right(answer: Answer, gold: Answer) -> bool:
    return answer.clause == gold.clause if answer.label is None else answer.label == gold.label != NONE


def measures(task: str, right: int, answered: int, total: int) -> dict[str, float]:
    """Give a task's precision, recall and F1."""
    values = (right / answered, right / total, 2 * right / (answered + total)) if right else (0.0, 0.0, 0.0)
    return {f"{task}_{measure}": value for measure, value in zip(MEASURES, values, strict=True)}


def _check_lengths(gold: Sequence[object], predicted: Sequence[object]) -> None:
    if len(gold) != len(predicted):
        raise ZpError(f"there are {len(predicted)} predictions for {len(gold)} gold answers. Give one for each.")
