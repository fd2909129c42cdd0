"""Measure what `zp-hf adapt` gains from a review, with J-CRe3's gold labels in the reviewer's place.

    python benchmarks/adaptation.py MODEL FOLDER [--split validation] [--decisions N…] [--orders NAME…] [-- FLAGS]

MODEL must not have learnt from J-CRe3. It analyses that corpus's training dialogues, at gold's predicates. The reviewer
accepts an argument that gold lists, and otherwise gives gold's first, or nothing. Scores are the F1 of omitted
arguments. FLAGS go to `zp-hf adapt`. Finished runs in FOLDER are kept, and the figure is written there.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from matplotlib.figure import Figure

import zp_hf
from zp_hf.corpora.corpus import Corpus
from zp_hf.document import Document
from zp_hf.evaluation.counting import referent_of
from zp_hf.evaluation.scoring import score
from zp_hf.evaluation.tables import format_table
from zp_hf.files.jsonl import to_line
from zp_hf.review.verdicts import Doubt, Verdict, filler_of, least_sure_first, unreviewed, verdict_in, with_verdict
from zp_hf.schema import FULL

ORDERS = {"least_sure": "least sure first", "random": "at random"}


def documents(source: str, split: str) -> list[Document]:
    return Corpus.open(source, labels=FULL).documents(split)


def reviewed(gold: list[Document], found: list[Document], doubts: list[Doubt]) -> list[Document]:
    decided = list(map(unreviewed, found))
    for _, number, span, case in doubts:
        right, (shown,) = (
            next(p for p in own[number].predicates if p.shift(0) == span).by_case()[case] for own in (gold, found)
        )
        named = [own.exophor or referent_of(gold[number], own.end or 0) for own in (shown, *right)]
        filler = filler_of([shown] if named[0] in named[1:] else [own for own in right if not own.part])
        earlier = verdict_in(decided[number], span) or Verdict()
        decided[number] = with_verdict(decided[number], span, Verdict(cases=earlier.cases | {case: filler}))
    return [own for own in decided if own.predicates]


def scores(model: str, split: str) -> list[float]:
    annotator = zp_hf.pipeline(model).annotator
    corpora = (documents(source, split) for source in ("@jcre3", "@kwdlc"))
    return [100 * score(gold, annotator(gold, given=True))["omitted_f1"] for gold in corpora]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--decisions", type=int, nargs="+", default=[100, 300, 1000])
    parser.add_argument("--orders", nargs="+", choices=ORDERS, default=list(ORDERS))
    args, flags = parser.parse_known_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    gold = documents("@jcre3", "train")
    found = zp_hf.pipeline(args.model).annotator(gold, given=True)
    doubts, before = least_sure_first(found), scores(args.model, args.split)
    axes = (figure := Figure(figsize=(6, 3.6), layout="constrained")).add_subplot(xlabel="decisions")
    rows = [["none", "0", *(f"{own:.1f}" for own in before), ""]]
    for order in args.orders:
        ordered, curve = doubts if order == "least_sure" else Random(0).sample(doubts, len(doubts)), before[:1]
        for count in args.decisions:
            run = args.folder / f"{order}-{count}"
            if not (timing := run.with_suffix(".seconds")).exists():
                lines = (to_line(own.to_dict()) for own in reviewed(gold, found, ordered[:count]))
                run.with_suffix(".jsonl").write_text("".join(lines), encoding="utf-8")
                command = ["adapt", f"{run}.jsonl", "--model_name_or_path", args.model, "--output_dir", str(run)]
                command += ["--source", "@keyaki", "@kwdlc", "@wikipedia", *(own for own in flags if own != "--")]
                start = time.perf_counter()
                subprocess.run([sys.executable, "-c", "from zp_hf.cli import main; main()", *command], check=True)
                timing.write_text(json.dumps(time.perf_counter() - start))
            curve.append((after := scores(str(run / "export"), args.split))[0])
            minutes = json.loads(timing.read_text()) / 60
            rows.append([ORDERS[order], f"{count:,}", *(f"{own:.1f}" for own in (*after, minutes))])
        axes.plot([0, *args.decisions], curve, marker="o", label=ORDERS[order])
    axes.set_ylabel(f"omitted F1 on J-CRe3's {args.split} split (%)")
    axes.legend()
    figure.savefig(args.folder / "adaptation.png", dpi=110)
    print(format_table(["Review", "decisions", "J-CRe3", "KWDLC", "minutes"], rows))


if __name__ == "__main__":
    main()
