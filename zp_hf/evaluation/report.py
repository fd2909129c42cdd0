"""Where zero pronoun answers go wrong: Tables 2 and 5 of Iwata et al., genres and intervals."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from zp_hf.corpora.rows import Row, to_rows
from zp_hf.document import Document
from zp_hf.evaluation.pronouns import Verdict, count, score_verdicts, tasks_of
from zp_hf.evaluation.significance import Counts, bootstrap_interval
from zp_hf.evaluation.tables import TASKS, format_table
from zp_hf.schema import NONE

_PERSONS = ("pro-SBJ", "speaker-SBJ", "hearer-SBJ")
_COMMON_CLASSES = 12


@dataclass(frozen=True)
class Outcome:
    """One predicate's row, with the gold answer and the predicted one."""

    row: Row
    gold: Verdict
    predicted: Verdict

    @property
    def error(self) -> str | None:
        """Name the first thing that is wrong."""
        gold, predicted = self.gold, self.predicted
        has, found = gold.label != NONE, predicted.clause is not None or predicted.label not in (None, NONE)
        if has != found:
            return "missed" if has else "invented"
        if has and predicted.label not in (None, gold.label):
            return "person mix-up" if {gold.label, predicted.label} <= set(_PERSONS) else "wrong class"
        return "wrong clause" if predicted.clause not in (None, gold.clause) else None


def outcomes_of(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Outcome]:
    """Pair each of gold's rows with the answer for its given predicate."""
    verdicts = (
        [Verdict.of(predicate, sentence.start) for predicate in pair]
        for truth, guess in zip(gold, predicted, strict=True)
        for (sentence, wanted), (_, found) in zip(truth.by_sentence(), guess.by_sentence(), strict=True)
        for pair in zip(wanted, found, strict=True)
        if pair[0].is_labelled
    )
    return [Outcome(row, *pair) for row, pair in zip(to_rows(gold), verdicts, strict=True)]


def error_report(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Gather the figures, as fractions and counts. A genre is a passage's name up to its first underscore."""
    tasks = tasks_of([outcome.predicted for outcome in outcomes])
    genres, classes = defaultdict(list), defaultdict(list)
    for outcome in outcomes:
        genres[str(outcome.row["title"]).partition("/")[0].partition("_")[0]].append(outcome)
        classes[outcome.gold.label].append(outcome)
    report: dict[str, Any] = {
        "intervals": {task: bootstrap_interval(_counts(outcomes, task)) for task in tasks},
        "errors": dict(Counter(outcome.error for outcome in outcomes if outcome.error).most_common()),
        "genres": {
            genre: {"predicates": len(own)} | score_verdicts([o.gold for o in own], [o.predicted for o in own], tasks)
            for genre, own in sorted(genres.items())
        },
    }
    if "detection" in tasks:
        right, answered, total = _counts(outcomes, "detection").sum(axis=0).tolist()
        invented = answered - right
        report["confusion"] = [[right, total - right], [invented, len(outcomes) - total - invented]]
    if "identification" in tasks:
        report["classes"] = {}
        for label, own in sorted(classes.items(), key=lambda item: -len(item[1])):
            wrong = [outcome for outcome in own if outcome.predicted.label != label]
            mixed = sum(outcome.error == "person mix-up" for outcome in wrong) / max(1, len(wrong))
            figures = {"predicates": len(own), "accuracy": 1 - len(wrong) / len(own)}
            report["classes"][label] = figures | ({"mix_ups": mixed} if label in _PERSONS else {})
    return report


def format_report(report: dict[str, Any]) -> str:
    """Lay out the result of `error_report`."""
    intervals = [
        [TASKS[task], f"{100 * low:.1f}–{100 * high:.1f}"] for task, (low, high) in report["intervals"].items()
    ]
    parts = {"Bootstrap over passages": format_table(["F1", "95% interval"], intervals)}
    if "confusion" in report:
        titles = ("gold has a zero pronoun", "gold has none")
        rows = [[title, *(f"{n:,}" for n in cells)] for title, cells in zip(titles, report["confusion"], strict=True)]
        parts["Detection, where a wrong clause counts as none"] = format_table(["", "found", "none"], rows)
    if "classes" in report:
        rows = [
            [label, f"{own['predicates']:,}", _percent(own["accuracy"]), _percent(own.get("mix_ups"))]
            for rank, (label, own) in enumerate(report["classes"].items())
            if rank < _COMMON_CLASSES or label in _PERSONS
        ]
        parts["The commonest classes"] = format_table(["", "predicates", "accuracy", "errors that are mix-ups"], rows)
    tasks = list(report["intervals"])
    rows = [
        [genre, f"{own['predicates']:,}", *(_percent(own[f"{task}_f1"]) for task in tasks)]
        for genre, own in report["genres"].items()
    ]
    parts["F1 by genre"] = format_table(["", "predicates", *map(TASKS.__getitem__, tasks)], rows)
    parts["Errors"] = format_table(["", "predicates"], [[kind, f"{n:,}"] for kind, n in report["errors"].items()])
    return "\n\n".join(f"{title}\n\n{table}" for title, table in parts.items())


def pronoun_counts(outcomes: Sequence[Outcome]) -> dict[str, Counts]:
    """Count each task that a system does, for `compare`."""
    return {task: _counts(outcomes, task) for task in tasks_of([o.predicted for o in outcomes])}


def _counts(outcomes: Sequence[Outcome], task: str) -> Counts:
    passages = defaultdict(list)
    for outcome in outcomes:
        passages[outcome.row["title"]].append(outcome)
    return np.array([count(task, [o.gold for o in own], [o.predicted for o in own]) for own in passages.values()])


def _percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"
