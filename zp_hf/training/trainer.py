"""A `Trainer` that takes dataset rows or Documents, and decodes and scores them as it evaluates."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sized
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

import torch
from torch.utils.data import DataLoader, RandomSampler, Sampler, SequentialSampler
from transformers import PreTrainedTokenizerBase, TrainingArguments
from transformers.trainer_utils import EvalLoopOutput, TrainOutput

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.evaluation.scoring import score
from zp_hf.models.depth import depths_of
from zp_hf.models.modeling import Tensors, ZeroPronounModel
from zp_hf.models.processing import Processor
from zp_hf.training.evaluating import HeldOut
from zp_hf.training.hardware import fastest_training_attention, keep_freed_memory, set_cpu_threads
from zp_hf.training.model_card import SUPPLIED, DataSource, write_model_card
from zp_hf.training.sampler import LengthBatchSampler
from zp_hf.training.saving import SafelySavingTrainer
from zp_hf.training.training_arguments import ZeroPronounTrainingArguments, check_training_arguments
from zp_hf.training.used_embeddings import training_only_used

Data = Iterable[Mapping[str, Any]] | Iterable[Document]

_CPU_STEP_TOKENS = 3072


class ZeroPronounTrainer(SafelySavingTrainer):
    """A `Trainer` for any model of zp_hf. It takes Documents as they are, and for a QA model dataset rows too.

    Every evaluation decodes and scores, with given predicates. `f1` is the mean of identification F1 (strict
    detection F1 for a detection-only model) and omitted-argument F1, of those that the data has; for questions it is
    answer F1. Only evaluations within `train()` tune the null threshold and calibrate restoration, so scoring
    never changes a model.

    `predict(data)` has a Document for each row or Document in `predictions`, and gold's in `label_ids`.

    Args:
        data_source: What the model's config and card say of the training data.
        kwargs: Other arguments of `Trainer`.
    """

    def __init__(
        self,
        model: ZeroPronounModel,
        args: TrainingArguments | None = None,
        *,
        processing_class: PreTrainedTokenizerBase,
        train_dataset: Data | None = None,
        eval_dataset: Data | None = None,
        data_source: DataSource = SUPPLIED,
        **kwargs: Any,
    ) -> None:
        args = args or ZeroPronounTrainingArguments()
        check_training_arguments(args)
        set_cpu_threads(getattr(args, "cpu_threads", None))
        args._n_gpu = min(1, args.n_gpu)  # DataParallel would multiply the batch. `accelerate launch` uses several.
        args.remove_unused_columns, args.eval_do_concat_batches, args.batch_eval_metrics = False, True, False
        args.label_names = ["start_positions", "end_positions", "labels"]
        self.data_source = data_source
        self.scores: dict[str, dict[str, float]] = {}
        """The latest scores under each metric prefix, such as `eval` and `test`. The model card reports them."""
        self._processor = model.processor(processing_class)
        self._taught = [] if train_dataset is None else self._documents(train_dataset)
        self._encoded: dict[str | None, tuple[Data, HeldOut]] = {}
        self._summed_terms: Tensors = {}
        self._summed_batches = 0.0
        self._tuning = False
        self._evaluated_step: int | None = None
        super().__init__(
            model,
            args,
            data_collator=partial(_collate, self._processor),
            train_dataset=None if train_dataset is None else self._processor.training_windows(self._taught),
            eval_dataset=eval_dataset,
            processing_class=processing_class,
            **kwargs,
        )
        self._optimizer_was_given = self.optimizer is not None

    # Data

    def _documents(self, data: Data) -> list[Document]:
        if not self._processor.count(documents := self._processor.documents(data)):
            raise ZpError("the dataset is empty. Give one with at least one labelled predicate or question.")
        return documents

    def _validation(self, name: str | None) -> HeldOut:
        data = self.eval_dataset if name is None else self.eval_dataset[name]
        if name not in self._encoded or self._encoded[name][0] is not data:
            self._encoded[name] = (data, HeldOut(self._processor, self._documents(data)))
        return self._encoded[name][1]

    def _get_train_sampler(self, train_dataset: list[Sized]) -> Sampler[int]:
        args = self.args
        if args.train_sampling_strategy in ("random", "sequential"):
            return (RandomSampler if args.train_sampling_strategy == "random" else SequentialSampler)(train_dataset)
        seed = args.seed if args.data_seed is None else args.data_seed
        # All processes get batches of one length in a step, so that none waits for another.
        return LengthBatchSampler([len(w) for w in train_dataset], self._train_batch_size * args.world_size, seed)

    def get_eval_dataloader(self, eval_dataset: str | Data | None = None) -> DataLoader[Any]:
        if eval_dataset is None or isinstance(eval_dataset, str):
            return self._loader(self._validation(eval_dataset))
        return self.get_test_dataloader(eval_dataset)

    def get_test_dataloader(self, test_dataset: Data) -> DataLoader[Any]:
        return self._loader(HeldOut(self._processor, self._documents(test_dataset)))

    def _loader(self, data: Any) -> DataLoader[Any]:
        return self.accelerator.prepare(DataLoader(data, self.args.eval_batch_size, collate_fn=self.data_collator))

    # Training

    def train(self, *args: Any, **kwargs: Any) -> TrainOutput:
        """Train, and end with the best weights and the null threshold that suits them."""
        if not self.train_dataset:
            raise ZpError("there is nothing to train on. Give the trainer a train_dataset.")
        if self.eval_dataset is not None and not isinstance(self.eval_dataset, dict):
            gold = self._validation(None).gold
            self._check_metric([*score(gold, gold), "f1", "loss"], early=True)
        self._processor.prepare_to_learn(self._taught)
        records = [*self.model.config.taught_by, *self.data_source.records]
        self.model.config.taught_by = [own for index, own in enumerate(records) if own not in records[:index]]
        self.scores.clear()
        self._evaluated_step = None
        if self.args.device.type == "cpu":
            keep_freed_memory()
        self._tuning = True
        try:
            # Each kind of attention rounds in its own way, so all evaluations that tune the threshold use the same.
            with fastest_training_attention(self.model.backbone):
                with self._fewer_embeddings():
                    output = super().train(*args, **kwargs)
                kept = self.state.best_global_step if self.args.load_best_model_at_end else self.state.global_step
                if self.eval_dataset is not None and (kept is None or kept != self._evaluated_step):
                    self.evaluate()
        finally:
            self._tuning = False
        return output

    def _fewer_embeddings(self) -> AbstractContextManager[None]:
        if self._optimizer_was_given:  # it holds the whole table
            return nullcontext()
        # Those of an earlier call of train() hold that call's rows.
        self.optimizer: torch.optim.Optimizer | None = None
        self.lr_scheduler, self.model_wrapped = None, self.model
        used = {token for window in self.train_dataset for token in self._processor.input_ids(window)}
        return training_only_used(self.model, sorted(used))

    def create_optimizer(self, model: torch.nn.Module | None = None) -> torch.optim.Optimizer:
        """Make the usual optimiser, and give the heads and each of the encoder's layers their own rate."""
        given = self.optimizer is not None
        optimizer = super().create_optimizer(model)
        rate, decay = self.args.learning_rate, getattr(self.args, "layer_decay", 1.0)
        rates = {weight: rate * decay**depth for weight, depth in depths_of(self.model.backbone).items()}
        for group in [] if given else list(optimizer.param_groups):
            by_rate = defaultdict(list)
            for weight in group["params"]:
                by_rate[rates.get(weight, getattr(self.args, "head_learning_rate", None) or rate)].append(weight)
            group["params"] = by_rate.pop(rate, [])
            for own, weights in by_rate.items():
                optimizer.add_param_group(group | {"params": weights, "lr": own})
        return optimizer

    def training_step(self, model: torch.nn.Module, inputs: Tensors, *args: Any, **kwargs: Any) -> torch.Tensor:
        """On a CPU, take a batch of long windows in parts. The rare longest one would set the run's peak memory."""
        count, length = inputs["input_ids"].shape
        size = max(1, _CPU_STEP_TOKENS // length) if self.args.device.type == "cpu" else count
        losses = []
        for start in range(0, count, size):
            part = {name: tensor[start : start + size] for name, tensor in inputs.items()}
            with self.accelerator.no_sync(model) if start + size < count else nullcontext():
                share = {"share": min(size, count - start) / count}
                losses.append(super().training_step(model, part | share, *args, **kwargs))
        return torch.stack(losses).sum()

    def compute_loss(
        self, model: torch.nn.Module, inputs: dict[str, Any], return_outputs: bool = False, **kwargs: Any
    ) -> Any:
        """`inputs` may say what `share` of a batch they are."""
        share = inputs.pop("share", 1.0)
        outputs = model(**inputs)
        self._summed_batches += share
        for name, losses in _loss_terms(outputs).items():
            self._summed_terms[name] = self._summed_terms.get(name, 0) + share * losses.detach().mean()
        return (share * outputs["loss"], outputs) if return_outputs else share * outputs["loss"]

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            for name, total in self._summed_terms.items():
                logs[name] = self.accelerator.gather(total[None]).mean().item() / self._summed_batches
            self._summed_terms, self._summed_batches = {}, 0.0
            if not all(math.isfinite(value) for name, value in logs.items() if name.endswith("_loss")):
                raise self._diverged()
        super().log(logs, start_time)

    # Evaluation

    def prediction_step(self, model: torch.nn.Module, inputs: Tensors, *args: Any, **kwargs: Any) -> Any:
        with torch.no_grad():
            outputs = model(**self._prepare_inputs(inputs))
            return outputs["loss"].mean(), (self.model.reduce(outputs), _loss_terms(outputs)), None

    def evaluation_loop(
        self, dataloader: DataLoader[Any], *args: Any, metric_key_prefix: str = "eval", **kwargs: Any
    ) -> EvalLoopOutput:
        output = super().evaluation_loop(dataloader, *args, metric_key_prefix=metric_key_prefix, **kwargs)
        arrays, loss_terms = output.predictions
        data: HeldOut = dataloader.dataset  # type: ignore[assignment]
        tunes_null = self._tuning and getattr(self.args, "tune_null_threshold", True)
        predicted, scores = data.score(arrays, tunes_null, calibrates=self._tuning)
        self._evaluated_step = self.state.global_step
        scores |= {name: float(losses.mean()) for name, losses in loss_terms.items()}
        self.scores[metric_key_prefix] = scores
        if self.is_in_train and metric_key_prefix == "eval":
            self._check_metric([*scores, "loss"], early=False)
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in scores.items()}
        return EvalLoopOutput(predicted, data.gold, metrics | output.metrics, self._processor.count(data.gold))

    def _check_metric(self, names: list[str], early: bool) -> None:
        """Which loss terms there are shows only once the model has run."""
        metric = (self.args.metric_for_best_model or "f1").removeprefix("eval_")
        if metric not in names and not (early and metric.endswith("_loss")):
            known = ", ".join(name for name in names if name.endswith(("f1", "loss")))
            raise ZpError(f"validation gives no score {metric!r}. Give --metric_for_best_model one such as {known}.")

    def create_model_card(self, **kwargs: Any) -> None:
        """Write README.md, with the scores, the data and its terms, usage and settings."""
        if self.is_world_process_zero():
            rows = self._processor.count(self._taught)
            write_model_card(self.model, self.args, self.hub_model_id, self.scores, self.data_source, rows)


def _collate(processor: Processor[Any], windows: list[Any]) -> Tensors:
    return {name: torch.from_numpy(array) for name, array in processor.collate(windows).items()}


def _loss_terms(outputs: Mapping[str, torch.Tensor]) -> Tensors:
    return {name: outputs[name] for name in outputs if name.endswith("_loss")}
