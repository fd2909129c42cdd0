"""Run a recipe, from settings to a saved model."""

import copy
import json
import shlex
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from transformers import set_seed

from zp_hf.corpora.catalog import SAMPLE
from zp_hf.evaluation.predictions import write_predictions
from zp_hf.evaluation.tables import format_scores
from zp_hf.files.hub import explained_push
from zp_hf.files.writing import explained_write
from zp_hf.models.loading import load_for_training
from zp_hf.program import as_program
from zp_hf.stored import check_resumable
from zp_hf.training import run_folder
from zp_hf.training.arguments import DataArguments, ModelArguments, ReadingArguments
from zp_hf.training.model_card import title_of
from zp_hf.training.new_bidaf import save_new_bidaf
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES, Recipe, RunData
from zp_hf.training.trainer import ZeroPronounTrainer
from zp_hf.training.training_arguments import ZeroPronounTrainingArguments

_TRIAL_NOTICE = (
    "This was a TRIAL RUN on a small model-labelled sample. It shows that the set-up works; the scores say nothing "
    "about real text.\nFor real training, "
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
    "rc_source",
)


def main(recipe_name: str, argv: Sequence[str] | None = None) -> None:
    """Run a script of `recipes/`, or `zp-hf train`."""
    recipe = RECIPES[recipe_name]
    with as_program():
        train(recipe, *parse_settings(recipe, sys.argv[1:] if argv is None else argv))


def train(
    recipe: Recipe,
    model_args: ModelArguments,
    data_args: DataArguments,
    args: ZeroPronounTrainingArguments,
    keep_finished: bool = False,
) -> None:
    """Train or resume, score the best model on the test split once, save it and push it if asked.

    With `keep_finished`, a run that has already ended with the same settings is no error, and nothing is done.
    """
    data = recipe.load(model_args, data_args)
    folder, say = Path(args.output_dir or ""), args.distributed_state.print
    origin = "; ".join(dict.fromkeys(record["origin"] for record in data.source.records))
    say(f"{data.source.name} ({data.source.config}) is built from {origin}.", *data.notes, sep="\n", file=sys.stderr)
    settings = vars(model_args) | vars(data_args) | {"source": data.key} | args.to_dict()
    settings = {name: value for name, value in settings.items() if not name.startswith(_FREE_SETTINGS)}
    settings["number of processes"] = args.world_size
    if keep_finished and run_folder.is_finished_with(folder, settings):
        return
    claim = run_folder.claimed(folder, settings, args.resume_from_checkpoint) if args.should_save else nullcontext()
    with claim, explained_write(folder):
        trainer = _stages(recipe, model_args, data, args)

    for prefix, scores in trainer.scores.items():
        if prefix != "eval":
            say(f"\nScores on {title_of(prefix)}:\n\n{format_scores(scores)}")
    say(f"\nThe model is in {folder}.")
    if SAMPLE in data_args.sources:
        script = f"run: accelerate launch recipes/train_{recipe.name}.py"
        say(_TRIAL_NOTICE + (script if recipe.name in RECIPES else f"leave out --source {SAMPLE}."))
    if args.push_to_hub:
        upload = f"hf upload {trainer.hub_model_id} {shlex.quote(str(folder))} --exclude 'checkpoint-*' --exclude '_*'"
        with explained_push(trainer.hub_model_id, then=f"upload the saved model with: {upload}"):
            trainer.push_to_hub()
        say(f"It was pushed to {trainer.hub_model_id}.")


def _stages(
    recipe: Recipe, model_args: ModelArguments, data: RunData, args: ZeroPronounTrainingArguments
) -> ZeroPronounTrainer:
    folder = Path(args.output_dir or "")
    if isinstance(model_args, ReadingArguments) and model_args.bidaf:
        if args.should_save:
            set_seed(args.seed)
            rows = [*data.train, *(data.first_stage.train if data.first_stage else ())]
            texts = (row[column] for row in rows for column in ("context", "question"))
            save_new_bidaf(folder / run_folder.NEW_ENCODER, texts, model_args.word_vectors)
        model_args = replace(
            model_args, model_name_or_path=str(folder / run_folder.NEW_ENCODER), bidaf=False, word_vectors=None
        )
    args.distributed_state.wait_for_everyone()

    if data.first_stage:
        first = copy.copy(args)
        first.output_dir, first.push_to_hub = str(folder / run_folder.FIRST_STAGE), False
        is_firsts = run_folder.FIRST_STAGE in Path(args.resume_from_checkpoint or "").parts
        (args if is_firsts else first).resume_from_checkpoint = None
        if not Path(first.output_dir, run_folder.RESULTS_FILE).exists():
            _stage(recipe, model_args, data.first_stage, first)
        model_args = replace(model_args, model_name_or_path=first.output_dir, encoder_layers=0)
    return _stage(recipe, model_args, data, args)


def _stage(
    recipe: Recipe, model_args: ModelArguments, data: RunData, args: ZeroPronounTrainingArguments
) -> ZeroPronounTrainer:
    folder = Path(args.output_dir or "")
    checkpoint = args.resume_from_checkpoint or run_folder.last_whole_checkpoint(folder)
    if checkpoint:
        check_resumable(json.loads(Path(checkpoint, "config.json").read_bytes()), str(checkpoint))
        args.distributed_state.print(f"Resuming from {checkpoint}.", file=sys.stderr)
    set_seed(args.seed)
    options: dict[str, Any] = model_args.options() | data.model_settings
    model, tokenizer = load_for_training(model_args.model_name_or_path, architecture=recipe.architecture, **options)
    trainer = ZeroPronounTrainer(
        model,
        args,
        processing_class=tokenizer,
        train_dataset=data.train,
        eval_dataset=data.validation,
        data_source=data.source,
    )
    training = trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
    trainer.save_model(_internal_call=True)  # without the push, so that a failed one loses nothing
    for name, test in (item for item in data.tests.items() if item[1]):
        output = trainer.predict(test, metric_key_prefix=name)
        if trainer.is_world_process_zero():
            write_predictions(folder / f"_{name}_predictions.jsonl", output.label_ids, output.predictions)
    trainer.create_model_card()
    if trainer.is_world_process_zero():
        results = {"validation" if prefix == "eval" else prefix: scores for prefix, scores in trainer.scores.items()}
        run_folder.finish(folder, {"train": training.metrics} | results)
    args.distributed_state.wait_for_everyone()
    return trainer
