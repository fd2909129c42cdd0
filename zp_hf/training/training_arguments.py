"""How a run trains. Each field is also a flag and a YAML key."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from msgspec import Meta
from transformers import TrainingArguments

from zp_hf.bounds import Amount, Count, Positive, Rate, Size, check_value
from zp_hf.training.arguments import option, switch
from zp_hf.training.hardware import has_fast_bf16, launch_chose_precision, on_cpu

_RANGES: dict[str, Any] = {
    "adam_epsilon": Positive,
    "layer_decay": Annotated[float, Meta(gt=0, le=1)],
    "seed": Annotated[int, Meta(ge=0, lt=2**32)],
    **dict.fromkeys(("adam_beta1", "adam_beta2"), Rate),
    **dict.fromkeys(("learning_rate", "head_learning_rate", "weight_decay", "warmup_steps", "max_grad_norm"), Amount),
    **dict.fromkeys(("eval_steps", "save_steps", "logging_steps"), Amount),
    **dict.fromkeys(("per_device_train_batch_size", "per_device_eval_batch_size", "gradient_accumulation_steps"), Size),
    **dict.fromkeys(("cpu_threads", "eval_accumulation_steps"), Size),
    **dict.fromkeys(("dataloader_num_workers", "data_seed", "save_total_limit"), Count),
}


def check_training_arguments(args: TrainingArguments) -> None:
    """Refuse numbers that would fail later, or train a useless model."""
    ranges = _RANGES | ({"num_train_epochs": Positive} if args.max_steps == -1 else {"max_steps": Size})
    for name, kind in (
        ranges | ({} if getattr(args, "head_learning_rate", 0) else {"learning_rate": Positive})
    ).items():
        if (value := getattr(args, name, None)) is not None:
            check_value(f"--{name}", value, kind)


def _changed(name: str, default: Any) -> Any:
    """Give a field of `TrainingArguments` another default, and keep its help and choices."""
    return field(default=default, metadata=TrainingArguments.__dataclass_fields__[name].metadata)


@dataclass
class ZeroPronounTrainingArguments(TrainingArguments):
    """`TrainingArguments` with defaults that suit this task and this machine, and four more settings."""

    head_learning_rate: float | None = option(1e-3, "The peak learning rate of the weights that are not pretrained.")
    layer_decay: float = option(1.0, "Each of the encoder's layers learns at this share of the rate of the one above.")
    tune_null_threshold: bool = option(True, "Choose the null threshold on the validation rows during training.")
    cpu_threads: int | None = option(None, "The threads of each process. One for each core unless given.")

    output_dir: str | None = _changed("output_dir", "runs/zp")
    num_train_epochs: float = _changed("num_train_epochs", 2.0)
    per_device_train_batch_size: int = _changed("per_device_train_batch_size", 32)
    per_device_eval_batch_size: int = _changed("per_device_eval_batch_size", 32)
    learning_rate: float = _changed("learning_rate", 2e-4)
    warmup_steps: float = _changed("warmup_steps", 0.06)
    weight_decay: float = _changed("weight_decay", 0.01)
    train_sampling_strategy: str = _changed("train_sampling_strategy", "group_by_length")
    bf16: bool | None = switch("Train in bf16 mixed precision. On where the hardware has it, unless given.")
    eval_strategy: str = _changed("eval_strategy", "steps")
    eval_steps: float | None = _changed("eval_steps", 0.25)
    save_steps: float = _changed("save_steps", 0.25)
    logging_steps: float = _changed("logging_steps", 50)
    save_total_limit: int | None = _changed("save_total_limit", 2)
    load_best_model_at_end: bool = _changed("load_best_model_at_end", True)
    hub_private_repo: bool | None = switch("False allows a public repository. It is private unless given.")
    hub_strategy: str = _changed("hub_strategy", "end")
    ddp_find_unused_parameters: bool | None = _changed("ddp_find_unused_parameters", False)
    ddp_broadcast_buffers: bool | None = _changed("ddp_broadcast_buffers", False)

    def __post_init__(self) -> None:
        check_training_arguments(self)
        self.use_cpu: bool = self.use_cpu or on_cpu()
        if self.bf16 is None:
            self.bf16 = not (self.fp16 or launch_chose_precision()) and has_fast_bf16(self.use_cpu)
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
