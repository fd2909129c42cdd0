"""The pipeline of a trained model, which transformers knows as the task `zero-pronouns`."""

import os
from typing import Any

import torch
from accelerate.utils import parse_flag_from_env
from transformers import AutoModel, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.inference.pipeline import TextPipeline
from zp_hf.models.loading import load_trained
from zp_hf.models.modeling import ZeroPronounModel
from zp_hf.training.hardware import has_fast_bf16, set_cpu_threads

TASK = "zero-pronouns"


class ZeroPronounPipeline(TextPipeline, Pipeline):
    """A `TextPipeline` that is a transformers `Pipeline` too."""

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_feature_extractor = _load_video_processor = False

    def __init__(self, model: ZeroPronounModel, tokenizer: Any = None, device: Any = None, **kwargs: Any) -> None:
        if not isinstance(model, ZeroPronounModel):
            raise ZpError(f"a {type(model).__name__} is no model of zp_hf. Fine-tune it first, with `zp-hf train`.")
        if device is not None:  # once torch.distributed is set up, `Pipeline` leaves a model where it is
            model.to(device := checked_device(device))
        Pipeline.__init__(self, model, tokenizer, device=device, **kwargs)
        bf16 = self.device.type in ("cpu", "cuda") and has_fast_bf16(self.device.type == "cpu")
        TextPipeline.__init__(self, model.eval().annotator(tokenizer, bf16 and not parse_flag_from_env("ZP_HF_FP32")))

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, {}, {}

    def preprocess(self, text: str) -> str:
        return text

    def _forward(self, text: str) -> Document:
        return self(text)

    def postprocess(self, document: Document) -> Document:
        return document

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """Save the model and tokenizer alone. `Pipeline` would add code that then needs `trust_remote_code`."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.tokenizer.save_pretrained(save_directory, **kwargs)

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> Any:
        """Push the model and its tokenizer to a private repository, unless `private` is False."""
        self.model.push_to_hub(repo_id, **kwargs)
        return self.tokenizer.push_to_hub(repo_id, **kwargs)


def checked_device(device: Any) -> torch.device:
    """Give a device that this machine has. As in transformers, a number is a GPU's, and -1 is the CPU."""
    try:
        return torch.empty(0, device="cpu" if device == -1 else device).device
    except RuntimeError, AssertionError, TypeError, ImportError:
        raise ZpError(f"there is no device {device!r} here. Give one such as cpu or cuda:0.") from None


def load_pipeline(name: str, device: Any) -> ZeroPronounPipeline:
    """Load a trained model."""
    device = None if device is None else checked_device(device)
    set_cpu_threads(None)
    return ZeroPronounPipeline(*load_trained(name), task=TASK, device=device)


PIPELINE_REGISTRY.register_pipeline(TASK, pipeline_class=ZeroPronounPipeline, pt_model=AutoModel, type="text")
