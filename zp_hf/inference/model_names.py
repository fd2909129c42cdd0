"""Tell a model from a text, where a command takes `[MODEL] [FILE…]`."""

import re
from collections.abc import Sequence
from pathlib import Path

from zp_hf.files.sheets import TABLE_SUFFIXES
from zp_hf.inference.input_files import SUFFIXES
from zp_hf.ready import READY

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_MODEL_FILES = ("export.json", "tokenizer_config.json", "_run.json", "*.safetensors", "*.onnx")


def model_and_files(words: Sequence[str]) -> tuple[str, list[str]]:
    """The model is the ready one unless the first word names another."""
    return (words[0], list(words[1:])) if words and _is_model(words[0]) else (READY, list(words))


def _is_model(word: str) -> bool:
    """A damaged or unfinished model counts, so that it is not analysed as text. A mistyped text stays off the Hub."""
    if (path := Path(word)).exists():
        return path.is_dir() and any(any(path.glob(pattern)) for pattern in _MODEL_FILES)
    is_text = path.suffix.lower() in (*SUFFIXES, *TABLE_SUFFIXES, ".json")
    return word == READY or (bool(_HUB_ID.fullmatch(word)) and not is_text)
