"""Keep a trained model in a quarter of its size, and give it back as an ordinary saved model."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from zp_hf.corpora.cache import built_once
from zp_hf.ready import FOLDER, READY

PACKED = "weights-int8.safetensors"
_SAVED = "model.safetensors"
_STEPS = ".steps"


def pack(model: Path, export: Path) -> None:
    """Add a saved model's weights to its export. Each row of a matrix is rounded to 255 levels of its own."""
    packed = load_file(model / _SAVED)
    for name, matrix in [item for item in packed.items() if item[1].ndim == 2]:
        steps = np.abs(matrix).max(axis=1, keepdims=True).clip(min=1e-12) / 127
        packed |= {name: (matrix / steps).round().astype(np.int8), name + _STEPS: steps}
    (export / PACKED).write_bytes(save(packed))


def unpack(export: Path, folder: Path) -> None:
    """Fill a folder with the saved model that `pack` added to an export."""
    packed = load_file(export / PACKED)
    weights = {name: own * packed.get(name + _STEPS, 1) for name, own in packed.items() if not name.endswith(_STEPS)}
    (folder / _SAVED).write_bytes(save(weights, {"format": "pt"}))
    config = json.loads((export / "export.json").read_bytes())["config"]
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    for path in (*export.glob("tokenizer*.json"), export / "README.md"):
        shutil.copyfile(path, folder / path.name)


def for_torch(name: str) -> str:
    """Give the folder of the ready model's unpacked weights, which is in the cache. Any other name stays as it is."""
    if name != READY:
        return name
    files = sorted(path for path in FOLDER.iterdir() if path.suffix in (".json", ".md", ".safetensors"))
    key = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
    return str(built_once("ready", key, lambda folder: unpack(FOLDER, folder)))
