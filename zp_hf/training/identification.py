"""Train and score the identification model, from settings to a saved model."""

import dataclasses
import json
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from datasets import Dataset
from transformers import PreTrainedTokenizerBase, set_seed

from zp_hf.answers import Answer
from zp_hf.corpora.prepare import NAME, SAMPLE, PreparedDataset, prepare
from zp_hf.errors import ZpError, exit_on_error
from zp_hf.evaluation.metrics import format_scores
from zp_hf.evaluation.predictions import write_predictions
from zp_hf.models import BertForZeroPronounQA
from zp_hf.models.loading import load_for_training
from zp_hf.training import run_folder
from zp_hf.training.arguments import DataArguments, ModelArguments, ZeroPronounTrainingArguments
from zp_hf.training.model_card import DataSource
from zp_hf.training.parsing import parse_settings
from zp_hf.training.trainer import ZeroPronounTrainer

_TRIAL_NOTICE = (
    "This was a TRIAL RUN on a small model-labelled sample. It shows that the set-up works; the scores say nothing "
    "about real text.\nFor real training, run: accelerate launch recipes/train_zp.py"
)
# A resumed run may change these. They do not change what is learnt.
_FREE_SETTINGS = (
    "hub_",
    "push_to_hub",
    "log",
    "report_to",
    "disable_tqdm",
    "cpu_threads",
    "output_dir",
    "run_name",
    "resume_",
)


def main(argv: Sequence[str] | None = None) -> None:
    """Run `recipes/train_zp.py` or `zp-hf train zp`."""
    with exit_on_error():
        train(*parse_settings(sys.argv[1:] if argv is None else argv))


def train(model_args: ModelArguments, data_args: DataArguments, args: ZeroPronounTrainingArguments) -> None:
    """Train or resume, score the best model on the test split once, save it and push it if asked."""
    prepared = prepare(NAME, data_args.source)
    config = data_args.dataset_config
    train_rows = _rows(prepared, config, "train", data_args.max_train_samples)
    validation_rows = _rows(prepared, config, "validation", data_args.max_eval_samples)
    test_rows = _rows(prepared, config, "test", data_args.max_eval_samples)
    say = args.distributed_state.print
    say(f"{NAME} ({config}) is built from {prepared.summary['origin']}.", file=sys.stderr)

    folder = Path(args.output_dir or "")
    settings = vars(model_args) | vars(data_args) | {"source": prepared.folder.name} | args.to_dict()
    settings = {name: value for name, value in settings.items() if not name.startswith(_FREE_SETTINGS)}
    if args.should_save:
        run_folder.claim(folder, settings | {"number of processes": args.world_size}, args.resume_from_checkpoint)
    args.distributed_state.wait_for_everyone()
    checkpoint = args.resume_from_checkpoint or run_folder.last_whole_checkpoint(folder)
    if checkpoint:
        say(f"Resuming from {checkpoint}.", file=sys.stderr)

    set_seed(args.seed)
    options = {name: value for name, value in dataclasses.asdict(model_args).items() if value is not None}
    model, tokenizer = load_for_training(options.pop("model_name_or_path"), set(train_rows["label"]), **options)
    model.config.dataset_config = config
    trainer = ZeroPronounTrainer(
        model,
        args,
        processing_class=tokenizer,
        train_dataset=train_rows,
        eval_dataset=validation_rows,
        data_source=DataSource(
            config, prepared.summary["origin"], prepared.summary["terms"], data_args.max_eval_samples
        ),
    )
    training = trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
    test = trainer.predict(test_rows)
    trainer.save_model(_internal_call=True)  # without the push, so that a failed one loses nothing
    trainer.create_model_card()
    if trainer.is_world_process_zero():
        write_predictions(folder / "_test_predictions.jsonl", test_rows["id"], test.predictions)
        results = {"train": training.metrics, "validation": trainer.scores["eval"], "test": trainer.scores["test"]}
        (folder / run_folder.RESULTS_FILE).write_text(json.dumps(results, indent=1), encoding="utf-8")
    say(f"\nScores on {len(test_rows):,} held-out test predicates:\n\n{format_scores(trainer.scores['test'])}\n")
    say(f"The model is in {folder}.")
    if data_args.source == SAMPLE:
        say(_TRIAL_NOTICE)
    if args.push_to_hub:
        _push(trainer, folder)
        say(f"It was pushed to {trainer.hub_model_id}.")


def _push(trainer: ZeroPronounTrainer, folder: Path) -> None:
    try:
        trainer.push_to_hub()
    except Exception as error:  # the Hub client raises several unrelated kinds, and the remedy is the same
        command = ["hf", "upload", trainer.hub_model_id, str(folder), "--exclude", "checkpoint-*", "--exclude", "_*"]
        raise ZpError(f"the push failed ({error}). The model is saved; push it with: {shlex.join(command)}") from error


def predict(model: BertForZeroPronounQA, tokenizer: PreTrainedTokenizerBase, rows: Dataset) -> list[Answer]:
    """Answer each row just as the trainer does at the end of a run."""
    with tempfile.TemporaryDirectory() as scratch:
        args = ZeroPronounTrainingArguments(scratch, eval_strategy="no", disable_tqdm=True)
        return ZeroPronounTrainer(model, args, processing_class=tokenizer).predict(rows).predictions


def _rows(prepared: PreparedDataset, config: str, split: str, limit: int | None) -> Dataset:
    rows = prepared.load(config, split)
    if limit is None or limit >= len(rows):
        return rows
    return rows.shuffle(seed=0, keep_in_memory=True).select(range(limit), keep_in_memory=True)
