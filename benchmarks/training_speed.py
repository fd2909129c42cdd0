"""Predicates trained on per second: a tuned stock QA recipe, zp_hf's QA model and the analyser, side by side.

    python benchmarks/training_speed.py [--encoder NAME] [--layers N] [--passages N]

All train the same encoder for one epoch on the same random passages of Keyaki, in the same precision. The clock
covers the optimiser steps after the first few, not loading or tokenizing.
"""

import argparse
import random
import tempfile
import time
from typing import Any

import torch
from datasets import Dataset
from transformers import (
    AutoModelForQuestionAnswering,
    AutoTokenizer,
    Trainer,
    TrainerCallback,
    TrainingArguments,
    set_seed,
)

import zp_hf
from zp_hf.corpora.rows import Row, to_rows
from zp_hf.evaluation.tables import format_table
from zp_hf.models.loading import load_for_training
from zp_hf.training.hardware import has_fast_bf16, on_cpu
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES

WARM_UP_STEPS = 2


class Clock(TrainerCallback):
    """Times the steps after the warm-up."""

    def __init__(self) -> None:
        self.marks: list[float] = []

    def on_step_end(self, *args: Any, **kwargs: Any) -> None:
        if torch.accelerator.is_available():
            torch.accelerator.synchronize()
        self.marks.append(time.perf_counter())

    def epoch_seconds(self) -> float:
        timed = self.marks[WARM_UP_STEPS - 1 :]
        return (timed[-1] - timed[0]) / (len(timed) - 1) * len(self.marks)


def stock(encoder: str, layers: int, rows: list[Row], folder: str) -> Trainer:
    """`AutoModelForQuestionAnswering` and `Trainer`, with every setting that made ours faster and that they offer."""
    tokenizer = AutoTokenizer.from_pretrained(encoder)

    def encode(row: Row) -> dict[str, Any]:
        encoded = tokenizer(row["question"], row["context"], truncation="only_second", max_length=384)
        edges = (row["clause_start"], row["clause_end"] - 1) if row["answers"]["text"] else ()
        start, end = [encoded.char_to_token(edge, sequence_index=1) or 0 for edge in edges] or (0, 0)
        return {**encoded, "start_positions": start, "end_positions": end}

    model = AutoModelForQuestionAnswering.from_pretrained(
        encoder,
        num_hidden_layers=layers,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager" if on_cpu() else "sdpa",
    )
    args = TrainingArguments(
        folder,
        num_train_epochs=1,
        per_device_train_batch_size=32,
        train_sampling_strategy="group_by_length",
        use_cpu=on_cpu(),
        bf16=has_fast_bf16(on_cpu()),
        save_strategy="no",
        disable_tqdm=True,
    )
    return Trainer(model, args, train_dataset=Dataset.from_list(list(map(encode, rows))), processing_class=tokenizer)


def ours(recipe: str, encoder: str, layers: int, data: list[Any], labels: set[str], folder: str) -> Trainer:
    """A recipe of zp_hf with its default settings. The analyser runs its argument heads too."""
    flags = ["--output_dir", folder, "--num_train_epochs", "1", "--eval_strategy", "no", "--save_strategy", "no"]
    settings, _, args = parse_settings(RECIPES[recipe], [*flags, "--disable_tqdm", "true", "--logging_strategy", "no"])
    model, tokenizer = load_for_training(encoder, labels, RECIPES[recipe].architecture, settings.dropout, layers)
    return zp_hf.ZeroPronounTrainer(model, args, processing_class=tokenizer, train_dataset=data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="FacebookAI/xlm-roberta-base")
    parser.add_argument("--layers", type=int, default=6)
    parser.add_argument("--passages", type=int, default=16)
    args = parser.parse_args()
    passages = random.Random(0).sample(zp_hf.load_documents("train"), args.passages)
    rows = list(to_rows(passages))
    labels, speeds = {row["label"] for row in rows}, {}
    with tempfile.TemporaryDirectory() as folder:
        for name, make in {
            "stock QA recipe": lambda: stock(args.encoder, args.layers, rows, folder),
            "BertForZeroPronounQA": lambda: ours("zp", args.encoder, args.layers, rows, labels, folder),
            "analyser": lambda: ours("analyzer", args.encoder, args.layers, passages, labels, folder),
        }.items():
            set_seed(0)
            trainer, clock = make(), Clock()
            trainer.add_callback(clock)
            trainer.train()
            speeds[name] = len(rows) / clock.epoch_seconds()
    table = [[name, f"{speed:.0f}", f"{speed / speeds['stock QA recipe']:.1f}"] for name, speed in speeds.items()]
    print(f"\n{args.layers} layers of {args.encoder}, {len(rows):,} predicates\n")
    print(format_table(["", "predicates/s", "ratio"], table))


if __name__ == "__main__":
    main()
