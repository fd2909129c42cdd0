"""Load a trained model, or a pretrained encoder to train, from a folder or the Hub."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from transformers import (
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    PreTrainedConfig,
    PreTrainedTokenizerBase,
)

import zp_hf.models.auto  # noqa: F401
from zp_hf.errors import ZpError
from zp_hf.extras import how_to_install
from zp_hf.japanese.segmentation import segmenter_for
from zp_hf.models.analyzer.modeling import ZeroPronounAnalyzer
from zp_hf.models.baselines.bidaf import BidafConfig
from zp_hf.models.configuration import ZeroPronounConfig
from zp_hf.models.depth import freeze_lower_layers, keep_lower_layers, narrow_layers
from zp_hf.models.modeling import ZeroPronounModel, refuse_missing
from zp_hf.models.qa.modeling import BertForZeroPronounQA
from zp_hf.models.vocabulary import cut_vocabulary
from zp_hf.ready.weights import for_torch
from zp_hf.schema import Labels

Loaded = tuple[ZeroPronounModel, PreTrainedTokenizerBase]


def load_trained(name: str) -> Loaded:
    """Load a model that zp_hf trained, with its tokenizer."""
    with _explained(name):
        config = AutoConfig.from_pretrained(place := for_torch(name), trust_remote_code=False)
        if not isinstance(config, ZeroPronounConfig):
            raise ZpError(f"this is a plain {config.model_type} model. Fine-tune it first, with `zp-hf train zp`.")
        return AutoModel.from_pretrained(place, use_safetensors=True), _load_tokenizer(place)


def labels_known_to(name: str) -> Labels | None:
    """Give a trained analyser's cases and exophors, or None for any other model."""
    with _explained(name):
        return getattr(AutoConfig.from_pretrained(for_torch(name), trust_remote_code=False), "labels", None)


def load_for_training(
    name: str,
    labels: Iterable[str] = (),
    architecture: type[ZeroPronounModel] = BertForZeroPronounQA,
    dropout: float | None = None,
    encoder_layers: int | None = None,
    allow_pickle: bool = False,
    frozen_layers: int = 0,
    feed_forward_size: int = 0,
    vocabulary_of: Iterable[str] | None = None,
    **settings: Any,
) -> Loaded:
    """Load an encoder under new heads, or a trained model to train further.

    Args:
        name: A folder, a Hub ID or `@ready`.
        labels: The classes of the training data, for the QA model.
        architecture: The kind of model to make.
        encoder_layers: Keep only this many of a pretrained encoder's lower layers.
        dropout: Replaces every dropout rate of the encoder.
        allow_pickle: Accept weights that are not in safetensors form.
        frozen_layers: Leave this many of the encoder's lower layers, and its embeddings, as they are.
        feed_forward_size: Narrow a pretrained encoder's feed-forward blocks to this many units.
        vocabulary_of: Cut a pretrained encoder's vocabulary to what these texts need.
        settings: Fields of the config to change.
    """
    with _explained(name):
        config = AutoConfig.from_pretrained(place := for_torch(name), trust_remote_code=False)
        trained = isinstance(config, ZeroPronounConfig)
        encoder_config = config.encoder_config if trained else config
        if dropout is not None:
            _set_dropout(encoder_config, dropout)
        if trained:
            if not isinstance(config, architecture.config_class):
                raise ZpError(f"this is no {architecture.__name__}. Train it further with the recipe that made it.")
            if "reading" in settings and settings["reading"] != config.reading:
                raise ZpError("this answers the other kind of question. Train it further with the recipe that made it.")
            heads = settings.pop("heads", [])  # an analyser may gain heads, but keeps those that it has
            if {"arguments", "nouns", "entities"} & set(getattr(config, "heads", ())):
                for key in ("cases", "exophors"):
                    if settings.get(key, known := getattr(config, key)) != known:
                        raise ZpError(f"its {key} are {' '.join(known)}. For others, start from a pretrained encoder.")
            elif "arguments" in heads and not config.overlap:
                settings.setdefault("overlap", type(config).overlap)
            if encoder_layers:
                raise ZpError("a trained model needs all its layers. Leave out --encoder_layers.")
            for key, size in (settings | {"feed_forward_size": feed_forward_size}).items():
                if key.endswith("_size") and size not in (0, getattr(config, key, 0)):
                    raise ZpError(f"a trained model keeps its shape. Leave out --{key}.")
            config.update(settings)
            config.check()
        loaded, report = AutoModel.from_pretrained(
            place,
            config=config,
            output_loading_info=True,
            dtype=torch.float32,
            use_safetensors=None if allow_pickle else True,
            trust_remote_code=False,
        )
        refuse_missing(report["missing_keys"])
        tokenizer = _load_tokenizer(place)
    if trained:
        model = loaded
        if isinstance(model, ZeroPronounAnalyzer):
            model.add_heads(heads)
    else:
        if encoder_layers:
            keep_lower_layers(loaded, encoder_layers)
        if feed_forward_size:
            narrow_layers(loaded, feed_forward_size)
        if vocabulary_of is not None:
            tokenizer = cut_vocabulary(loaded, tokenizer, vocabulary_of)
        segmenter = (
            "juman" if isinstance(config, BidafConfig) else segmenter_for(_own_name(name), tokenizer.get_vocab())
        )
        model = architecture.from_encoder(loaded, **{"word_segmenter": segmenter} | settings)
        if Path(name).is_dir():  # a saved or pushed config should not tell where the user keeps files
            model.config.encoder_config.name_or_path = Path(name).resolve().name
    if frozen_layers:
        freeze_lower_layers(model.backbone, frozen_layers)
    model.add_labels(labels)
    # The Trainer would otherwise copy these itself, with a warning.
    model.config.update(
        {f"{token}_token_id": getattr(tokenizer, f"{token}_token_id") for token in ("bos", "eos", "pad")}
    )
    # The RoBERTa family spends two of its positions on padding.
    limit = getattr(encoder_config, "max_position_embeddings", float("inf")) - 2
    model.config.max_seq_length = min(model.config.max_seq_length, limit)
    return model, tokenizer


def _own_name(name: str) -> str:
    """Of a path, only the folder and its parent say which model it is, unless it lies in the Hub's cache."""
    path = Path(name).absolute()
    return (
        name
        if not path.is_dir()
        else "/".join(path.parts[-3:-2] if path.parent.name == "snapshots" else path.parts[-2:])
    )


def _load_tokenizer(name: str) -> PreTrainedTokenizerBase:
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except ImportError as error:
        raise ZpError(f"{error} {how_to_install('ja')}") from None
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # what transformers makes up when the files are missing
        raise ZpError("there is no tokenizer here. Save the tokenizer beside the model.")
    return tokenizer


def _set_dropout(config: PreTrainedConfig, rate: float) -> None:
    for key, value in config.to_dict().items():
        if "dropout" in key and isinstance(value, float):
            setattr(config, key, rate)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except ZpError as error:
        raise ZpError(f"{name}: {error}") from None
    except Exception as error:  # a damaged file or config raises errors of many kinds
        raise ZpError(
            f"{name}: cannot load this model ({error}). Give a Hub ID, or a folder with config.json, a tokenizer and "
            "safetensors weights. To train from .bin weights that you trust, pass --allow_pickle."
        ) from error
