"""Find and open an export. Neither torch nor transformers is imported, which would take seconds."""

import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from zp_hf.errors import ZpError
from zp_hf.inference.bare_tokenizer import BareTokenizer
from zp_hf.inference.onnx_runtime import OnnxRuntime
from zp_hf.models.analyzer.processing import AnalyzerProcessor
from zp_hf.models.annotator import Annotator
from zp_hf.models.qa.reading import span_processor
from zp_hf.models.settings import AnalyzerSettings, QASettings
from zp_hf.ready import FOLDER, READY
from zp_hf.stored import upgrade_export

MANIFEST = "export.json"
ARCHITECTURES: dict[str, Any] = {
    "zp_hf_analyzer": (AnalyzerSettings, AnalyzerProcessor),
    "zp_hf_qa": (QASettings, span_processor),
}


def find_export(name: str) -> Path | None:
    """Give the folder of an export, fetched if the name is a Hub ID, or None if this is no export."""
    if name == READY:
        return FOLDER
    if Path(name).exists():
        return Path(name) if Path(name, MANIFEST).is_file() else None
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import EntryNotFoundError
    from huggingface_hub.utils import httpx

    try:
        hf_hub_download(name, MANIFEST)
    except EntryNotFoundError, httpx.HTTPError, OSError, ValueError:  # loading it as a trained model explains these
        return None
    return Path(snapshot_download(name))


def device_for(name: str, offered: Any) -> Any:
    """Give the device that a launch offers, or the CPU for a model that exists only as an export."""
    return offered if name == READY or find_export(name) is None else "cpu"


def load_export(folder: Path) -> Annotator:
    """Open the graphs, the settings and the tokenizer that `zp-hf export` wrote to a folder."""
    try:
        manifest = upgrade_export(json.loads((folder / MANIFEST).read_bytes()), "this export")
        settings, processor = ARCHITECTURES[manifest["config"]["model_type"]]
        with ThreadPoolExecutor() as pool:
            runtime = pool.submit(OnnxRuntime, folder, manifest)
            tokenizer = _load_tokenizer(folder, manifest["tokenizer"])
            return Annotator(processor(tokenizer, settings.of_export(manifest["config"])), runtime.result())
    except ZpError as error:
        raise ZpError(f"{folder}: {error}") from None
    except Exception as error:  # ONNX Runtime and tokenizers raise nothing narrower
        raise ZpError(f"{folder}: cannot load this export ({error!r}). Copy it again, or export again.") from error


def _load_tokenizer(folder: Path, facts: Mapping[str, Any] | None) -> Any:
    if facts is not None:
        return BareTokenizer(Tokenizer.from_file(str(folder / "tokenizer.json")), facts)
    from transformers import AutoTokenizer  # it is written in Python, as Tohoku BERT's is

    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
