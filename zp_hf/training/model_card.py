"""Write the model card of a trained model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from transformers import TrainingArguments

from zp_hf.evaluation.metrics import TASKS, format_scores
from zp_hf.models import ZeroPronounConfig, ZeroPronounQAConfig

_SPLITS = {"test": "test", "eval": "validation"}
_SETTINGS = (
    "num_train_epochs",
    "max_steps",
    "per_device_train_batch_size",
    "gradient_accumulation_steps",
    "world_size",
    "learning_rate",
    "head_learning_rate",
    "warmup_steps",
    "weight_decay",
    "bf16",
    "seed",
)
_MODEL_SETTINGS = (
    "alpha",
    "mark_predicate",
    "detection_only",
    "null_threshold",
    "max_seq_length",
    "context_length",
    "word_segmenter",
)


@dataclass(frozen=True)
class DataSource:
    """Where the rows of `npcmj_zp` came from, in words, and on what terms."""

    config: str
    origin: str
    terms: str
    held_out_limit: int | None = None
    """How many validation and test rows, or passages, were scored at most."""


def write_model_card(
    config: ZeroPronounConfig,
    args: TrainingArguments,
    hub_id: str | None,
    scores: Mapping[str, Mapping[str, float]],
    source: DataSource | None,
    training_rows: int | None,
) -> None:
    """Write README.md into the output folder. `scores` are by metric prefix: `eval` and `test`."""
    folder = Path(args.output_dir)
    name = hub_id or folder.resolve().name
    encoder = config.encoder_config.name_or_path
    scored = {split: scores[prefix] for prefix, split in _SPLITS.items() if prefix in scores}
    results = [
        EvalResult(
            task_type="question-answering",
            dataset_type="npcmj_zp",
            dataset_name="npcmj_zp",
            dataset_config=source.config if source else None,
            dataset_split=split,
            metric_type="f1",
            metric_name=f"{title} F1",
            metric_value=round(100 * values[f"{task}_f1"], 1),
        )
        for split, values in scored.items()
        for task, title in TASKS.items()
        if f"{task}_f1" in values
    ]
    data = ModelCardData(
        language="ja",
        library_name="zp_hf",
        tags=["zero-pronouns", "zp_hf"],
        base_model=encoder if encoder.count("/") == 1 and not Path(encoder).exists() else None,
        model_name=name,
        eval_results=results or None,
    )
    card = ModelCard.from_template(
        data,
        template_path=str(Path(__file__).with_name("model_card.md")),
        name=name,
        encoder=encoder or config.encoder_config.model_type,
        config=config,
        qa=isinstance(config, ZeroPronounQAConfig),
        tables={split: format_scores(values) for split, values in scored.items()},
        source=source,
        training_rows=training_rows,
        settings={key: getattr(config, key) for key in _MODEL_SETTINGS if hasattr(config, key)}
        | {key: getattr(args, key) for key in _SETTINGS if hasattr(args, key)},
    )
    card.save(folder / "README.md")
