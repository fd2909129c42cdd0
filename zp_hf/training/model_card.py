"""Write the model card of a trained model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from transformers import TrainingArguments

from zp_hf.evaluation.tables import format_scores, titles_of
from zp_hf.models.configuration import ZeroPronounQAConfig, ZeroPronounTaggerConfig
from zp_hf.models.depth import count_frozen_layers
from zp_hf.models.modeling import ZeroPronounModel

_SETTINGS = (
    "num_train_epochs",
    "max_steps",
    "per_device_train_batch_size",
    "gradient_accumulation_steps",
    "world_size",
    "learning_rate",
    "head_learning_rate",
    "layer_decay",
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
    "always_answer",
    "context_length",
    "overlap",
    "cases",
    "exophors",
    "word_segmenter",
)


@dataclass(frozen=True)
class DataSource:
    """Which dataset a model learns from. Each of its `records` goes into the config's `taught_by`."""

    name: str
    config: str
    records: Sequence[dict[str, str]]
    held_out_limit: int | None = None
    """How many validation and test rows, or passages, were scored at most."""


_SUPPLIED = {"origin": "data that a program gave to the trainer", "terms": "The terms of that data apply."}
SUPPLIED = DataSource("unknown", "default", [{"name": "user", "config": "default", "split": "train"} | _SUPPLIED])


def title_of(prefix: str) -> str:
    """Name the data behind a metric prefix: `eval`, `test`, or `test_` and a corpus."""
    split, _, corpus = prefix.partition("_")
    title = "the validation split" if split == "eval" else f"the held-out {split} split"
    return f"{title} of {corpus}" if corpus else title


def write_model_card(
    model: ZeroPronounModel,
    args: TrainingArguments,
    hub_id: str | None,
    scores: Mapping[str, Mapping[str, float]],
    source: DataSource,
    training_rows: int,
) -> None:
    """Write README.md into the output folder. `scores` are by metric prefix."""
    config, folder = model.config, Path(args.output_dir)
    name = hub_id or folder.resolve().name
    encoder = config.encoder_config.name_or_path
    scored = {prefix: scores[prefix] for prefix in sorted(scores, key="eval".__eq__)}
    results = [
        EvalResult(
            task_type="question-answering",
            dataset_type=prefix.partition("_")[2] or source.name,
            dataset_name=prefix.partition("_")[2] or source.name,
            dataset_config=source.config,
            dataset_split="validation" if prefix == "eval" else "test",
            metric_type="f1",
            metric_name=f"{title} F1",
            metric_value=round(100 * values[f"{task}_f1"], 1),
        )
        for prefix, values in scored.items()
        for task, title in titles_of(values).items()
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
        tagger=isinstance(config, ZeroPronounTaggerConfig),
        tables={title_of(prefix): format_scores(values) for prefix, values in scored.items()},
        source=source,
        training_rows=training_rows,
        settings={key: getattr(config, key) for key in _MODEL_SETTINGS if hasattr(config, key)}
        | {"frozen_layers": count_frozen_layers(model.backbone)}
        | {key: getattr(args, key) for key in _SETTINGS if hasattr(args, key)},
    )
    card.save(folder / "README.md")
