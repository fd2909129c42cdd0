"""Seconds and peak memory of each step, from a process's start to its end, on a small input and a large one.

    python benchmarks/every_step.py MODEL [--steps prepare load …] [--export FOLDER]

MODEL is a trained analyser. The inputs are runs of Keyaki's trees, and their sentences. The large ones are ten times a
usual job: a corpus of 3,000 trees, or 1,000 sentences to analyse. Training makes five steps and scores two passages, so
it shows what a run costs beside its steps. Every cache starts empty.
"""

import argparse
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import zp_hf
from zp_hf.corpora.catalog import KEYAKI
from zp_hf.crowd.tasks import AUTHOR, read_tasks
from zp_hf.evaluation.tables import format_table

SIZES = {"small": (300, 100), "large": (30_000, 10_000)}
"""Trees, and sentences to analyse."""

_TRAINER = """
from transformers import AutoModel, AutoTokenizer
args = zp_hf.ZeroPronounTrainingArguments("python-run", max_steps=5, eval_strategy="no", save_strategy="no",
                                          per_device_train_batch_size=4, per_device_eval_batch_size=4)
model, tokenizer = AutoModel.from_pretrained("../model"), AutoTokenizer.from_pretrained("../model")
trainer = zp_hf.ZeroPronounTrainer(model, args, processing_class=tokenizer, train_dataset={})
"""
_SPLIT = 'zp_hf.load_documents("{}", "paper", "trees")'
_LINES = "open('lines.txt', encoding='utf-8')"
_SOURCE = "--source trees --dataset_config paper"
JOBS = {
    ("prepare", "command"): "zp-hf prepare --source trees",
    ("prepare", "Python"): 'zp_hf.load_dataset("npcmj_zp", data_dir="same-trees")',
    ("load", "Python, rows"): 'zp_hf.load_dataset("npcmj_zp", data_dir="same-trees")',
    ("load", "Python, Documents"): _SPLIT.format("train"),
    ("train", "command"): f"zp-hf train analyzer {_SOURCE} --model_name_or_path ../model --max_steps 5 "
    "--max_eval_samples 2 --eval_strategy no --save_strategy no",
    ("train", "Python"): _TRAINER.format(_SPLIT.format("train")) + "trainer.train(); trainer.save_model()",
    ("evaluate", "command, export"): f"zp-hf evaluate ../export {_SOURCE}",
    ("evaluate", "Python"): _TRAINER.format(None) + f"trainer.evaluate({_SPLIT.format('test')})",
    ("analyze", "command, export, as lines"): "zp-hf analyze ../export lines.txt --input lines",
    ("analyze", "Python, export, as one text"): f"zp_hf.pipeline('../export')({_LINES}.read())",
    ("crowd", "command, tasks"): "zp-hf crowd tasks ../export lines.txt --keywords keywords.txt -o tasks",
    ("crowd", "command, count"): "zp-hf crowd count tasks votes.csv -o questions",
}

# A process inherits its parent's peak, so a small one stands between.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6)
"""


def measure(job: str, folder: Path) -> str:
    """Run a command, or else Python code, in a folder that holds its caches too."""
    command = [sys.executable, "-c", f"import zp_hf\n{job}"]
    if job.startswith("zp-hf "):
        command = [str(Path(sys.executable).with_name("zp-hf")), *shlex.split(job)[1:]]
    caches = {"ZP_HF_CACHE": str(folder / "cache"), "HF_DATASETS_CACHE": str(folder / "arrow")}
    done = subprocess.run(
        [sys.executable, "-c", _WATCHER, *command], cwd=folder, env=os.environ | caches, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    return "{:.1f} s, {:.1f} GB".format(*map(float, done.stdout.split()))


def runs_of_trees() -> Iterator[list[str]]:
    for file in KEYAKI.read():
        trees = re.split(r"\n(?=\()", file.text())
        yield from (trees[start : start + 50] for start in range(0, len(trees), 50))


def write_inputs(folder: Path, runs: list[list[str]], trees: int, sentences: int) -> None:
    for copy in ("trees", "same-trees"):  # under other names, so that neither finds the other in the cache
        (folder / copy).mkdir(parents=True)
        left = trees
        for number, run in enumerate(runs):
            if left > 0:
                (folder / copy / f"{copy}-{number}.psd").write_text("\n".join(run[:left]), encoding="utf-8")
            left -= len(run)
    lines = [line for passage in zp_hf.read_treebank(folder / "trees") for line in passage.text.split("\n")]
    (folder / "lines.txt").write_text("\n".join(lines[:sentences]), encoding="utf-8")
    (folder / "keywords.txt").write_text("の", encoding="utf-8")


def write_votes(folder: Path) -> None:
    votes = (f"{task.id},{worker},{AUTHOR}\n" for task in read_tasks(folder / "tasks") for worker in range(5))
    (folder / "votes.csv").write_text("".join(["task_id,worker_id,answer\n", *votes]), encoding="utf-8")


def main() -> None:
    steps = list(dict.fromkeys(step for step, _ in JOBS))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--steps", nargs="+", choices=steps, default=steps)
    parser.add_argument("--export", type=Path, help="use this export of the model, instead of timing a new one")
    args = parser.parse_args()
    runs = list(runs_of_trees())
    random.Random(0).shuffle(runs)
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "model").symlink_to(args.model.absolute())
        if args.export:
            (root / "export").symlink_to(args.export.absolute())
        else:
            rows.append(["export", "command", measure("zp-hf export model export", root), ""])
        for size, counts in SIZES.items():
            write_inputs(root / size, runs, *counts)
        for (step, way), job in JOBS.items():
            if step in args.steps:
                for size in SIZES if "votes.csv" in job else ():
                    write_votes(root / size)
                rows.append([step, way, *(measure(job, root / size) for size in SIZES)])
                print(*rows[-1], sep=" | ", file=sys.stderr)
    print(format_table(["step", "through", *SIZES], rows))


if __name__ == "__main__":
    main()
