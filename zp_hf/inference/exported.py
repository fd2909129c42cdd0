"""Run an exported model with ONNX Runtime. Neither torch nor transformers is imported, which would take seconds."""

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from tokenizers import Tokenizer

from zp_hf.cores import usable_cores
from zp_hf.decoding.analyzer import AnalyzerCodec
from zp_hf.decoding.annotator import Annotator
from zp_hf.decoding.predicates import find_predicates
from zp_hf.decoding.reading import question_codec
from zp_hf.encoding.batching import Batch
from zp_hf.errors import ZpError, check_version, import_extra

MANIFEST = "export.json"
VERSION = 1
_BATCH_TOKENS = 256


def find_export(name: str) -> Path | None:
    """Give the folder of an export, fetched if the name is a Hub ID, or None if this is no export."""
    if Path(name).exists():
        return Path(name) if Path(name, MANIFEST).is_file() else None
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import EntryNotFoundError
    from huggingface_hub.utils import httpx

    try:
        hf_hub_download(name, MANIFEST)
    except (EntryNotFoundError, httpx.HTTPError, OSError, ValueError):  # loading it as a trained model explains these
        return None
    return Path(snapshot_download(name))


class ExportedModel:
    """The graphs, settings and tokenizer that `zp-hf export` wrote to a folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
            check_version(manifest["version"], VERSION, str(folder))
            self.config: Any = _config(manifest["config"])
            with ThreadPoolExecutor() as pool:
                loading = {name: pool.submit(_session, folder / f"{name}.onnx") for name in manifest["graphs"]}
                self.tokenizer: Any = _load_tokenizer(folder, manifest["tokenizer"])
                self._sessions = {name: session.result() for name, session in loading.items()}
        except ZpError:
            raise
        except Exception as error:  # ONNX Runtime and tokenizers raise nothing narrower
            raise ZpError(f"{folder}: cannot load this export ({error!r}). Copy it again, or export again.") from error

    def to_annotator(self) -> Annotator:
        """Give what runs this model over Documents."""
        if "answer" in self._sessions:
            return Annotator(AnalyzerCodec(self.tokenizer, self.config), self._analyze, _BATCH_TOKENS, usable_cores())
        return Annotator(question_codec(self.tokenizer, self.config), self._answer, _BATCH_TOKENS, usable_cores())

    def _answer(self, batch: Batch) -> list[Any]:
        return self._run("read", batch)[0].tolist()

    def _analyze(self, batch: Batch) -> list[Any]:
        states, tag_logits = self._run("read", batch)
        if (predicates := batch.get("predicates")) is None:
            predicates = find_predicates(tag_logits, batch["char_sentences"], self.config.search_tags)
        return self._run("answer", batch | {"states": states, "predicates": predicates})[0].tolist()

    def _run(self, graph: str, batch: Batch) -> list[Any]:
        session = self._sessions[graph]
        return session.run(None, {wanted.name: batch[wanted.name] for wanted in session.get_inputs()})


def _session(path: Path) -> Any:
    runtime = import_extra("onnxruntime", "onnx")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch on each core keeps them busier than one batch on all
    # That fused kernel is several times slower on a CPU than the two that it replaces.
    return runtime.InferenceSession(
        path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _config(fields: Mapping[str, Any]) -> SimpleNamespace:
    config = SimpleNamespace(**{"search_tags": True, **fields})  # exports of 0.2.0 do not state it
    config.encoder_config = SimpleNamespace(**config.encoder_config)
    config.id2label = {int(index): label for index, label in config.id2label.items()}
    return config


def _load_tokenizer(folder: Path, facts: Mapping[str, Any] | None) -> Any:
    if facts is not None:
        return BareTokenizer(Tokenizer.from_file(str(folder / "tokenizer.json")), facts)
    from transformers import AutoTokenizer  # it is written in Python, as Tohoku BERT's is

    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False)


class BareTokenizer:
    """The part of a fast transformers tokenizer that encoding uses. `facts` holds the attributes in `FACTS`."""

    FACTS = ("unk_token_id", "pad_token_id", "all_special_ids", "model_input_names")
    is_fast = True

    def __init__(self, backend: Tokenizer, facts: Mapping[str, Any]) -> None:
        backend.no_padding()
        backend.no_truncation()
        backend.encode_special_tokens = True
        self._backend = backend
        self.unk_token_id, self.pad_token_id, self.all_special_ids, self.model_input_names = map(facts.get, self.FACTS)

    def convert_tokens_to_ids(self, token: str) -> int | None:
        return self._backend.token_to_id(token)

    def __call__(
        self, text: str | Sequence[str], pair: str | None = None, add_special_tokens: bool = True, **_: Any
    ) -> dict[str, Any]:
        if not isinstance(text, str):
            batch = self._backend.encode_batch(list(text), add_special_tokens=add_special_tokens)
            return {"input_ids": [one.ids for one in batch], "offset_mapping": [one.offsets for one in batch]}
        one = self._backend.encode(text, pair, add_special_tokens=add_special_tokens)
        types = {"token_type_ids": one.type_ids} if "token_type_ids" in (self.model_input_names or ()) else {}
        return {"input_ids": one.ids, "special_tokens_mask": one.special_tokens_mask, **types}
