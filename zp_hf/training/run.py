"""Run a recipe, from settings to a saved model."""

import json
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from transformers import set_seed

from zp_hf.corpora.hub import explained_push
from zp_hf.corpora.prepare import NAME, SAMPLE, prepare
from zp_hf.errors import exit_on_error
from zp_hf.evaluation.metrics import format_scores
from zp_hf.evaluation.predictions import write_predictions
from zp_hf.models.loading import load_for_training
from zp_hf.training import run_folder
from zp_hf.training.arguments import DataArguments, ModelArguments, ZeroPronounTrainingArguments
from zp_hf.training.model_card import DataSource
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES, Recipe
from zp_hf.training.trainer import ZeroPronounTrainer

_TRIAL_NOTICE = (
    "This was a TRIAL RUN on a small model-labelled sample. It shows that the set-up works; the scores say nothing "
    "about real text.\nFor real training, run: accelerate launch recipes/train_{}.py"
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


def main(recipe_name: str, argv: Sequence[str] | None = None) -> None:
    """Run a script of `recipes/`, or `zp-hf train`."""
    recipe = RECIPES[recipe_name]
    with exit_on_error():
        train(recipe, *parse_settings(recipe, sys.argv[1:] if argv is None else argv))


def train(
    recipe: Recipe, model_args: ModelArguments, data_args: DataArguments, args: ZeroPronounTrainingArguments
) -> None:
    """Train or resume, score the best model on the test split once, save it and push it if asked."""
    prepared = prepare(NAME, data_args.source)
    config = data_args.dataset_config
    train_data = _subset(recipe.load(prepared, config, "train"), data_args.max_train_samples)
    validation_data = _subset(recipe.load(prepared, config, "validation"), data_args.max_eval_samples)
    test_data = _subset(recipe.load(prepared, config, "test"), data_args.max_eval_samples)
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
    labels = {row["label"] for row in recipe.rows(train_data)}
    model, tokenizer = load_for_training(
        model_args.model_name_or_path, labels, recipe.architecture, **model_args.options()
    )
    model.config.dataset_config = config
    trainer = ZeroPronounTrainer(
        model,
        args,
        processing_class=tokenizer,
        train_dataset=train_data,
        eval_dataset=validation_data,
        data_source=DataSource(
            config, prepared.summary["origin"], prepared.summary["terms"], data_args.max_eval_samples
        ),
    )
    training = trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
    test = trainer.predict(test_data)
    trainer.save_model(_internal_call=True)  # without the push, so that a failed one loses nothing
    trainer.create_model_card()
    if trainer.is_world_process_zero():
        write_predictions(
            folder / "_test_predictions.jsonl", [row["id"] for row in recipe.rows(test_data)], test.predictions
        )
        results = {"train": training.metrics, "validation": trainer.scores["eval"], "test": trainer.scores["test"]}
        (folder / run_folder.RESULTS_FILE).write_text(json.dumps(results, indent=1), encoding="utf-8")
    say(f"\nScores on {len(test.predictions):,} held-out test predicates:\n\n{format_scores(trainer.scores['test'])}\n")
    say(f"The model is in {folder}.")
    if data_args.source == SAMPLE:
        say(_TRIAL_NOTICE.format(recipe.name))
    if args.push_to_hub:
        upload = f"hf upload {trainer.hub_model_id} {shlex.quote(str(folder))} --exclude 'checkpoint-*' --exclude '_*'"
        with explained_push(trainer.hub_model_id, then=f"upload the saved model with: {upload}"):
            trainer.push_to_hub()
        say(f"It was pushed to {trainer.hub_model_id}.")


def _subset(data: Sequence[Any], limit: int | None) -> Sequence[Any]:
    if limit is None or limit >= len(data):
        return data
    return [data[index] for index in np.random.default_rng(0).permutation(len(data))[:limit].tolist()]
