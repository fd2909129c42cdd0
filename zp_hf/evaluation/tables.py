"""Lay out scores as Markdown tables of percentages, which also read well in a terminal."""

from collections.abc import Mapping, Sequence
from unicodedata import east_asian_width

from zp_hf.document import Case
from zp_hf.evaluation.arguments import KINDS
from zp_hf.evaluation.metrics import MEASURES
from zp_hf.evaluation.reading import wilson_interval

TASKS = {
    "predicates": "predicate finding",
    "detection": "detection (paper's form)",
    "strict_detection": "detection (strict)",
    "identification": "identification",
    "restoration": "restoration",
} | {
    name: title
    for kind in KINDS
    for name, title in [(kind, f"{kind} arguments"), *((f"{kind}_{c.name.lower()}", f"{kind} {c}") for c in Case)]
}


def format_scores(scores: Mapping[str, float], prefix: str = "") -> str:
    """Lay out the scores that have this prefix, or give "" if there are none."""
    if f"{prefix}exact_match" in scores:
        return _format_reading(scores, prefix)
    rows = [
        [title, *(f"{100 * scores[f'{prefix}{task}_{measure}']:.1f}" for measure in MEASURES)]
        for task, title in TASKS.items()
        if f"{prefix}{task}_f1" in scores
    ]
    return format_table(["", "precision", "recall", "F1"], rows) if rows else ""


def _format_reading(scores: Mapping[str, float], prefix: str) -> str:
    rows = []
    for title, key in {**{case.value: f"{prefix}{case.name.lower()}_" for case in Case}, "all": prefix}.items():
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


def format_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Align the first column to the left and the others to the right."""
    widths = [max(4, *map(_width, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    lines = []
    for row in (header, rule, *rows):
        first, *fills = (" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        lines.append(" | ".join([row[0] + first, *map(str.__add__, fills, row[1:])]))
    return "\n".join(f"| {line} |" for line in lines)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
