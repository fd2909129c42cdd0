"""The settings of a training run. Each field is also a flag and a YAML key."""

import os
from dataclasses import dataclass, field
from typing import Any, Literal

from transformers import TrainingArguments

from zp_hf.errors import ZpError
from zp_hf.training.hardware import has_fast_bf16, on_cpu


def _option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


def _switch(help: str) -> Any:
    """A `bool | None` field whose flag may stand alone, as those of plain `bool` fields may."""
    return field(default=None, metadata={"help": help, "nargs": "?", "const": True})


def _changed(name: str, default: Any) -> Any:
    """Give a field of `TrainingArguments` another default, and keep its help and choices."""
    return field(default=default, metadata=TrainingArguments.__dataclass_fields__[name].metadata)


@dataclass
class ModelArguments:
    """Which model to start from. A setting left at None keeps the config's default, or a trained model's value."""

    model_name_or_path: str = _option(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "A pretrained encoder, or a trained zp_hf model to train further: a Hub ID or a folder.",
    )
    encoder_layers: int = _option(0, "Keep only this many of a pretrained encoder's lower layers. 0 keeps all.")
    frozen_layers: int = _option(0, "Do not train this many of the encoder's lower layers, nor its embeddings.")
    max_seq_length: int | None = _option(None, "The tokens in a window. 384 unless given.")
    word_segmenter: str | None = _option(None, "'juman' or 'none'. Chosen from the model's name unless given.")
    dropout: float | None = _option(0.0, "The encoder's dropout rate.")
    allow_pickle: bool = _option(False, "Accept an encoder whose weights are in a .bin file. Only if you trust it.")

    def options(self) -> dict[str, Any]:
        """Give the keywords for `load_for_training`."""
        return {name: value for name, value in vars(self).items() if value is not None and name != "model_name_or_path"}


@dataclass
class IdentifierArguments(ModelArguments):
    """The settings of a model that identifies zero pronouns."""

    alpha: float | None = _option(None, "The loss is alpha * span + (2 - alpha) * class. 0.4 unless given.")


@dataclass
class QAArguments(IdentifierArguments):
    """The settings of `BertForZeroPronounQA`."""

    detection_only: bool | None = _switch("Train the span head alone.")
    mark_predicate: bool | None = _switch("Mark the predicate in the context. True unless given.")


@dataclass
class ReaderArguments(ModelArguments):
    """The settings of `BertForZeroPronounQA` as a reader."""

    always_answer: bool = _option(False, "As in the paper: use only answerable questions, and never abstain.")
    bidaf: bool = _option(False, "Train a new BiDAF instead of a pretrained encoder. The preset bidaf sets this.")
    word_vectors: str | None = _option(None, "A word2vec file to start BiDAF from: text, or binary as *.bin.")

    def __post_init__(self) -> None:
        if self.word_vectors and not self.bidaf:
            raise ZpError("--word_vectors are for a new BiDAF. Pass --preset bidaf too.")
        if self.bidaf and self.model_name_or_path != ModelArguments.model_name_or_path:
            raise ZpError("a new BiDAF starts from no model. To train one further, pass --bidaf false.")

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in super().options().items() if name not in ("bidaf", "word_vectors")}


@dataclass
class AnalyzerArguments(IdentifierArguments):
    """The settings of `ZeroPronounAnalyzer`."""

    context_length: int | None = _option(None, "Sentences share a window up to this many tokens. 0 reads each alone.")
    overlap: int | None = _option(None, "A window repeats about this many tokens of the one before.")


@dataclass
class DataArguments:
    """Which data to use."""

    source: Any = None
    max_train_samples: int | None = _option(None, "Train on a seeded random subset of this many rows or passages.")
    max_eval_samples: int | None = _option(None, "Validate and test on such subsets.")

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name.startswith("max_") and value is not None and value < 1:
                raise ZpError(f"--{name} is {value}, which leaves no rows. Give 1 or more.")

    @property
    def sources(self) -> list[str | None]:
        return self.source if isinstance(self.source, list) else [self.source]

    def limit(self, split: str) -> int | None:
        return self.max_train_samples if split == "train" else self.max_eval_samples


@dataclass
class TreebankArguments(DataArguments):
    """Which rows of `npcmj_zp` to use."""

    source: str | None = _option(
        None, "Trees or Documents: a file, folder or archive, or @sample. Keyaki unless given."
    )
    dataset_config: str = _option("default", "'default' or 'paper'.")


@dataclass
class ReaderDataArguments(DataArguments):
    """Which rows of `pas_qa` and `rc_qa` to use, and in what order."""

    source: str | None = _option(None, "SQuAD or KNP files for pas_qa. KWDLC and Wikipedia unless given.")
    mode: Literal["single", "joint", "stepwise"] = _option(
        "single", "Train on pas_qa alone, merged with rc_qa, or after it."
    )
    rc_source: str | None = _option(None, "SQuAD files for rc_qa. JaQuAD unless given.")
    max_rc_samples: int | None = _option(None, "Train on a seeded random subset of this many rc_qa rows.")
    train_fraction: float = _option(1.0, "Train on this share of the pas_qa rows.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.train_fraction <= 1:
            raise ZpError(f"--train_fraction is {self.train_fraction}. Give a value above 0, up to 1.")


@dataclass
class AnalyzerDataArguments(DataArguments):
    """Which Documents to use."""

    source: list[str] = field(
        default_factory=lambda: ["@keyaki", "@kwdlc", "@wikipedia"],
        metadata={"help": "One or more corpora: trees, Documents, KNP files or questions about arguments."},
    )
    dataset_config: str = _option("default", "'default' or 'paper': how trees and Documents are split.")


@dataclass
class ZeroPronounTrainingArguments(TrainingArguments):
    """`TrainingArguments` with defaults that suit this task and this machine, and three more settings."""

    head_learning_rate: float | None = _option(1e-3, "The peak learning rate of the weights that are not pretrained.")
    tune_null_threshold: bool = _option(True, "Choose the null threshold on the validation rows during training.")
    cpu_threads: int | None = _option(None, "The threads of each process. One for each core unless given.")

    output_dir: str | None = _changed("output_dir", "runs/zp")
    num_train_epochs: float = _changed("num_train_epochs", 2.0)
    per_device_train_batch_size: int = _changed("per_device_train_batch_size", 32)
    per_device_eval_batch_size: int = _changed("per_device_eval_batch_size", 32)
    learning_rate: float = _changed("learning_rate", 2e-4)
    warmup_steps: float = _changed("warmup_steps", 0.06)
    weight_decay: float = _changed("weight_decay", 0.01)
    train_sampling_strategy: str = _changed("train_sampling_strategy", "group_by_length")
    bf16: bool | None = _switch("Train in bf16 mixed precision. On where the hardware has it, unless given.")
    eval_strategy: str = _changed("eval_strategy", "steps")
    eval_steps: float | None = _changed("eval_steps", 0.25)
    save_steps: float = _changed("save_steps", 0.25)
    logging_steps: float = _changed("logging_steps", 50)
    save_total_limit: int | None = _changed("save_total_limit", 2)
    load_best_model_at_end: bool = _changed("load_best_model_at_end", True)
    hub_strategy: str = _changed("hub_strategy", "end")
    ddp_find_unused_parameters: bool | None = _changed("ddp_find_unused_parameters", False)
    ddp_broadcast_buffers: bool | None = _changed("ddp_broadcast_buffers", False)

    def __post_init__(self) -> None:
        self.use_cpu: bool = self.use_cpu or on_cpu()
        if self.bf16 is None:
            chosen = self.fp16 or os.environ.get("ACCELERATE_MIXED_PRECISION", "no") != "no"
            self.bf16 = not chosen and has_fast_bf16(self.use_cpu)
        # The best checkpoint is chosen among the saved ones, so changing one schedule changes the other with it.
        for saving, evaluating in (("save_strategy", "eval_strategy"), ("save_steps", "eval_steps")):
            for name, other in ((saving, evaluating), (evaluating, saving)):
                if self._is_default(name) and getattr(self, other) not in ("no", "best", None):
                    setattr(self, name, getattr(self, other))
        if "no" in (self.eval_strategy, self.save_strategy):
            self.load_best_model_at_end = False
        if self.load_best_model_at_end:
            self.metric_for_best_model: str | None = self.metric_for_best_model or "f1"
        super().__post_init__()

    def _is_default(self, name: str) -> bool:
        return getattr(self, name) == self.__dataclass_fields__[name].default
