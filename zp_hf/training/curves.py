"""Train a recipe at several values of one setting, and draw the validation scores, as the papers' figures do."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from zp_hf.evaluation.tables import format_table
from zp_hf.extras import import_extra
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES
from zp_hf.training.run import train
from zp_hf.training.run_folder import RESULTS_FILE


@dataclass(frozen=True)
class Curve:
    """`lines` gives the title of each score to draw."""

    recipe: str
    setting: str
    values: Sequence[float]
    axis: str
    lines: Mapping[str, str]


CURVES = {
    "learning": Curve(  # Takahashi et al., Figure 3
        "pas",
        "train_fraction",
        (0.125, 0.25, 0.5, 1.0),
        "share of the training questions",
        {f"{case}_exact_match": f"{case}, exact match" for case in ("nominative", "accusative", "dative")}
        | {"exact_match": "all, exact match"},
    ),
    "alpha": Curve(  # Iwata et al., Figure 1
        "zp",
        "alpha",
        (0.0, 0.4, 0.8, 1.2, 1.6),
        "alpha",
        {"detection_f1": "detection F1", "identification_f1": "identification F1"},
    ),
}


def draw_curve(name: str, values: Sequence[float] | None, argv: Sequence[str]) -> str:
    """Train each point in a folder of its own under `--output_dir`, unless that run is finished. Give the table."""
    curve, figures = CURVES[name], import_extra("matplotlib.figure", "plots")
    recipe = RECIPES[curve.recipe]
    named = any(flag.replace("-", "_").startswith("__output_dir") for flag in argv)
    root = Path(parse_settings(recipe, argv)[2].output_dir or "")
    root = root if named else root.with_name(f"{root.name}-{name}-curve")
    runs = {
        value: parse_settings(recipe, [*argv, f"--{curve.setting}={value}", f"--output_dir={root}/{value:g}"])
        for value in sorted(values or curve.values)
    }
    points = {}
    for value, settings in runs.items():
        print(f"{curve.setting} = {value:g}", file=sys.stderr)
        train(recipe, *settings, keep_finished=True)
        points[value] = json.loads((root / f"{value:g}" / RESULTS_FILE).read_text(encoding="utf-8"))["validation"]
    lines = {
        title: [100 * scores[key] for scores in points.values()]
        for key, title in curve.lines.items()
        if all(key in scores for scores in points.values())
    }
    figure = figures.Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel=curve.axis, ylabel="validation score (%)")
    for title, scores in lines.items():
        axes.plot(list(points), scores, marker="o", label=title)
    axes.legend()
    figure.savefig(root / "curve.png", dpi=110)
    rows = [
        [f"{value:g}", *(f"{score:.1f}" for score in row)] for value, *row in zip(points, *lines.values(), strict=True)
    ]
    return f"{format_table([curve.setting, *lines], rows)}\n\nThe figure is {root / 'curve.png'}."
