"""A `Trainer` that takes dataset rows or Documents, and decodes and scores them as it evaluates."""

import math
from collections.abc import Iterable, Mapping, Sized
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import torch
from torch.utils.data import DataLoader, RandomSampler, Sampler, SequentialSampler
from transformers import PreTrainedTokenizerBase, Trainer, TrainingArguments
from transformers.trainer import TRAINING_ARGS_NAME
from transformers.trainer_utils import EvalLoopOutput, TrainOutput

from zp_hf.corpora.hub import explained_push
from zp_hf.decoding.analyzer import AnalyzerCodec
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.evaluation.windows import evaluate_windows
from zp_hf.models import ZeroPronounModel
from zp_hf.models.configuration import ClassifierConfig
from zp_hf.training.arguments import ZeroPronounTrainingArguments
from zp_hf.training.embedding_rows import training_only_rows
from zp_hf.training.hardware import fastest_training_attention, keep_freed_memory, set_cpu_threads
from zp_hf.training.model_card import DataSource, write_model_card
from zp_hf.training.sampler import LengthBatchSampler

Data = Iterable[Mapping[str, Any]] | Iterable[Document]

_CPU_STEP_TOKENS = 3072


class ZeroPronounTrainer(Trainer):
    """Trains a `BertForZeroPronounQA` on dataset rows, or a `ZeroPronounAnalyzer` on Documents, as they are.

    Every evaluation decodes and scores, with given predicates. `f1` is the mean of identification F1 (strict
    detection F1 for a detection-only model) and omitted-argument F1, of those that the data has; a reader's is its
    answer F1. Only evaluations within `train()` tune the null threshold, so scoring never changes a model.
    `predict(data).predictions` holds an `Answer` for each row, or for each labelled predicate of the Documents.

    Args:
        data_source: What the model card says of the training data.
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
        data_source: DataSource | None = None,
        **kwargs: Any,
    ) -> None:
        args = args or ZeroPronounTrainingArguments()
        set_cpu_threads(getattr(args, "cpu_threads", None))
        args.remove_unused_columns = False
        args.label_names = ["start_positions", "end_positions", "labels"]
        self.data_source = data_source
        self.scores: dict[str, dict[str, float]] = {}
        """The latest scores under each metric prefix, such as `eval` and `test`. The model card reports them."""
        self._codec: Any = model.codec(processing_class)
        self._summed_terms: dict[str, torch.Tensor] = {}
        self._summed_batches = 0.0
        self._tuning = False
        self._evaluated_step: int | None = None
        super().__init__(
            model,
            args,
            data_collator=self._collate,
            train_dataset=None if train_dataset is None else self._encode(train_dataset, training=True),
            eval_dataset=eval_dataset,
            processing_class=processing_class,
            **kwargs,
        )
        self._optimizer_was_given = self.optimizer is not None

    # Data

    def _encode(self, data: Data, training: bool = False) -> list[Any]:
        windows = self._codec.labelled_windows(data, training)
        if not self._codec.count(windows):
            raise ZpError("the dataset is empty. Give one with at least one labelled predicate or question.")
        return windows

    def _collate(self, windows: list[Any]) -> dict[str, torch.Tensor]:
        return {name: torch.from_numpy(array) for name, array in self._codec.collate(windows).items()}

    def _get_train_sampler(self, train_dataset: list[Sized]) -> Sampler[int]:
        args = self.args
        if args.train_sampling_strategy in ("random", "sequential"):
            return (RandomSampler if args.train_sampling_strategy == "random" else SequentialSampler)(train_dataset)
        seed = args.seed if args.data_seed is None else args.data_seed
        # All processes get batches of one length in a step, so that none waits for another.
        return LengthBatchSampler([len(w) for w in train_dataset], self._train_batch_size * args.world_size, seed)

    def get_eval_dataloader(self, eval_dataset: str | Data | None = None) -> DataLoader[Any]:
        data = self.eval_dataset if eval_dataset is None else eval_dataset
        return self.get_test_dataloader(self.eval_dataset[data] if isinstance(data, str) else data)

    def get_test_dataloader(self, test_dataset: Data) -> DataLoader[Any]:
        windows = sorted(self._encode(test_dataset), key=len, reverse=True)
        loader = DataLoader(windows, self.args.eval_batch_size, collate_fn=self.data_collator)  # type: ignore[arg-type,var-annotated]
        return self.accelerator.prepare(loader)

    # Training

    def train(self, *args: Any, **kwargs: Any) -> TrainOutput:
        """Train, and end with the best weights and the null threshold that suits them."""
        if self.train_dataset is None:
            raise ZpError("there is nothing to train on. Give the trainer a train_dataset.")
        if isinstance(self.model.config, ClassifierConfig) and not getattr(self.model.config, "detection_only", False):
            labels = {str(answer.label) for answer in self._codec.gold(self.train_dataset)}
            if unknown := labels - set(self.model.config.label2id):
                raise ZpError(f"the model lacks the classes {sorted(unknown)}. Call model.add_labels(rows['label']).")
        if isinstance(self._codec, AnalyzerCodec):
            self._codec.note_taught(self.train_dataset)
        self.scores.clear()
        self._evaluated_step = None
        if self.args.device.type == "cpu":
            keep_freed_memory()
        self._tuning = getattr(self.args, "tune_null_threshold", True)
        try:
            with fastest_training_attention(self.model.backbone), self._fewer_embedding_rows():
                output = super().train(*args, **kwargs)
            kept = self.state.best_global_step if self.args.load_best_model_at_end else self.state.global_step
            if self.eval_dataset is not None and (kept is None or kept != self._evaluated_step):
                self.evaluate()
        finally:
            self._tuning = False
        return output

    def _fewer_embedding_rows(self) -> AbstractContextManager[None]:
        if self._optimizer_was_given:  # it holds the whole table
            return nullcontext()
        # Those of an earlier call of train() hold that call's rows.
        self.optimizer: torch.optim.Optimizer | None = None
        self.lr_scheduler, self.model_wrapped = None, self.model
        used = {token for window in self.train_dataset for token in self._codec.input_ids(window)}
        return training_only_rows(self.model, sorted(used))

    def create_optimizer(self, model: torch.nn.Module | None = None) -> torch.optim.Optimizer:
        """Make the usual optimiser, and move the weights that are not pretrained to groups with their own rate."""
        given = self.optimizer is not None
        optimizer = super().create_optimizer(model)
        if not given and (rate := getattr(self.args, "head_learning_rate", None)):
            pretrained = set(self.model.backbone.parameters())
            for group in list(optimizer.param_groups):
                heads = [weight for weight in group["params"] if weight not in pretrained]
                group["params"] = [weight for weight in group["params"] if weight in pretrained]
                optimizer.add_param_group(group | {"params": heads, "lr": rate})
        return optimizer

    def training_step(
        self, model: torch.nn.Module, inputs: dict[str, torch.Tensor], *args: Any, **kwargs: Any
    ) -> torch.Tensor:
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
        return (share * outputs.loss, outputs) if return_outputs else share * outputs.loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            for name, total in self._summed_terms.items():
                logs[name] = self.accelerator.gather(total[None]).mean().item() / self._summed_batches
            self._summed_terms, self._summed_batches = {}, 0.0
            if not all(math.isfinite(value) for name, value in logs.items() if name.endswith("_loss")):
                raise self._diverged()
        super().log(logs, start_time)

    def _diverged(self) -> ZpError:
        return ZpError(f"training diverged by step {self.state.global_step}. Start again with a lower --learning_rate.")

    # Evaluation

    def prediction_step(
        self, model: torch.nn.Module, inputs: dict[str, torch.Tensor], *args: Any, **kwargs: Any
    ) -> tuple[torch.Tensor, tuple[torch.Tensor, dict[str, torch.Tensor]], None]:
        with torch.no_grad():
            outputs = model(**self._prepare_inputs(inputs))
        return outputs.loss.mean(), (self.model.reduce(outputs), _loss_terms(outputs)), None

    def evaluation_loop(
        self, dataloader: DataLoader[Any], *args: Any, metric_key_prefix: str = "eval", **kwargs: Any
    ) -> EvalLoopOutput:
        output = super().evaluation_loop(dataloader, *args, metric_key_prefix=metric_key_prefix, **kwargs)
        reduced, loss_terms = output.predictions
        windows: list[Sized] = dataloader.dataset  # type: ignore[assignment]
        outputs = [self._codec.decode(*pair) for pair in zip(windows, reduced.tolist(), strict=True)]
        answers, gold, scores = evaluate_windows(self._codec, windows, outputs, self._tuning)
        self._evaluated_step = self.state.global_step
        scores |= {name: float(losses.mean()) for name, losses in loss_terms.items()}
        self.scores[metric_key_prefix] = scores
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in scores.items()}
        return EvalLoopOutput(answers, gold, metrics | output.metrics, self._codec.count(windows))

    # Saving

    def _save(self, output_dir: str | None = None, state_dict: dict[str, torch.Tensor] | None = None) -> None:
        if not all(weight.isfinite().all() for weight in self.model.parameters() if weight.requires_grad):
            raise self._diverged()
        super()._save(output_dir, state_dict)
        # Nothing reads this pickle, and it would carry --hub_token and local paths to the Hub.
        if self.args.should_save:
            Path(output_dir or self.args.output_dir, TRAINING_ARGS_NAME).unlink(missing_ok=True)

    def init_hf_repo(self, *args: Any, **kwargs: Any) -> None:
        with explained_push(self.args.hub_model_id):
            super().init_hf_repo(*args, **kwargs)

    def create_model_card(self, **kwargs: Any) -> None:
        """Write README.md, with the scores, the data and its terms, usage and settings."""
        if self.is_world_process_zero():
            rows = None if self.train_dataset is None else self._codec.count(self.train_dataset)
            write_model_card(self.model, self.args, self.hub_model_id, self.scores, self.data_source, rows)


def _loss_terms(outputs: Mapping[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {name: outputs[name] for name in outputs if name.endswith("_loss")}
