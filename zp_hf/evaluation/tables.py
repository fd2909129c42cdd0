"""Lay out scores as Markdown tables of percentages, which also read well in a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate

from zp_hf.evaluation.arguments import CASE_NAMES, KINDS
from zp_hf.evaluation.counting import MEASURES
from zp_hf.evaluation.reading import wilson_interval

TASKS = {
    "predicates": "predicate finding",
    "detection": "detection (paper's form)",
    "strict_detection": "detection (strict)",
    "identification": "identification",
    "restoration": "restoration",
    "answered": "answer",
}


def titles_of(scores: Mapping[str, float], prefix: str = "") -> dict[str, str]:
    """Give the title of each task that has an F1 with this prefix."""
    tasks = [
        key.removeprefix(prefix).removesuffix("_f1") for key in scores if key.startswith(prefix) and key.endswith("_f1")
    ]
    titles, cases = (
        {task: title for task, title in TASKS.items() if task in tasks},
        {v: k for k, v in CASE_NAMES.items()},
    )
    for kind, task in ((kind, task) for kind in KINDS for task in tasks if task.startswith(kind)):
        rest = task.removeprefix(kind)
        titles[task] = (
            f"{kind} {cases.get(rest[1:], rest[1:])}"
            if rest[:1] == "_"
            else f"{kind} arguments{rest.replace('+', ' + ')}"
        )
    named = (task for task in tasks if task.startswith(("all_arguments", "event_nouns", "bridging", "coreference")))
    return titles | {
        task: task.replace("_", " ", task.startswith(("all", "event"))).replace("+", " + ") for task in named
    }


def format_scores(scores: Mapping[str, float], prefix: str = "") -> str:
    """Lay out the scores that have this prefix, or give "" if there are none."""
    if f"{prefix}exact_match" in scores:
        return _format_reading(scores, prefix)
    rows = [
        [title, *(f"{100 * scores[f'{prefix}{task}_{measure}']:.1f}" for measure in MEASURES)]
        for task, title in titles_of(scores, prefix).items()
    ]
    return format_table(["", "precision", "recall", "F1"], rows) if rows else ""


def _format_reading(scores: Mapping[str, float], prefix: str) -> str:
    rows = []
    for title, key in {**{str(case): f"{prefix}{name}_" for case, name in CASE_NAMES.items()}, "all": prefix}.items():
        if count := scores.get(f"{key}questions"):
            low, high = wilson_interval(scores[f"{key}exact_match"], count)
            match, *others = (
                f"{100 * scores[key + name]:.1f}"
                for name in ("exact_match", "character_f1", "answered_f1", "author_baseline")
            )
            rows.append([title, f"{count:,}", match, f"{100 * low:.1f}–{100 * high:.1f}", *others])
    return format_table(
        ["", "questions", "exact match", "95% interval", "character F1", "answer F1", "always 著者"], rows
    )


def format_comparison(comparison: Mapping[str, Mapping[str, Any]]) -> str:
    """Lay out the result of `compare`."""
    titles = TASKS | {f"{name}_answered": f"answer {case}" for case, name in CASE_NAMES.items()}
    rows = []
    for task, own in comparison.items():
        first, second, low, high = (f"{100 * share:.1f}" for share in (*own["f1"], *own["interval"]))
        rows.append([titles[task], first, second, f"{low} to {high}", f"{own['p']:.4f}"])
    return format_table(["F1", "first", "second", "95% interval of the lead", "p"], rows)


def format_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Align the first column to the left and the others to the right."""
    return tabulate(
        rows, header, "pipe", disable_numparse=True, colglobalalign="right", colalign=["left"] if rows else None
    )
