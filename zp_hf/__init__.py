"""Find, resolve and restore the zero pronouns of Japanese text with Hugging Face models."""

import os
import re
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

from zp_hf.document import Document as Document
from zp_hf.errors import ZpError as ZpError

if TYPE_CHECKING:
    from zp_hf.corpora.corpus import load_documents as load_documents
    from zp_hf.corpora.corpus import read_treebank as read_treebank
    from zp_hf.corpora.prepare import load_dataset as load_dataset
    from zp_hf.inference.datasets import annotate_dataset as annotate_dataset
    from zp_hf.inference.pipeline import pipeline as pipeline
    from zp_hf.models.analyzer.modeling import ZeroPronounAnalyzer as ZeroPronounAnalyzer
    from zp_hf.models.configuration import ZeroPronounAnalyzerConfig as ZeroPronounAnalyzerConfig
    from zp_hf.models.configuration import ZeroPronounQAConfig as ZeroPronounQAConfig
    from zp_hf.models.qa.modeling import BertForZeroPronounQA as BertForZeroPronounQA
    from zp_hf.training.trainer import ZeroPronounTrainer as ZeroPronounTrainer
    from zp_hf.training.training_arguments import ZeroPronounTrainingArguments as ZeroPronounTrainingArguments

__version__ = "0.7.0"

_LAZY = {
    "pipeline": "inference.pipeline",
    "annotate_dataset": "inference.datasets",
    "load_dataset": "corpora.prepare",
    "load_documents": "corpora.corpus",
    "read_treebank": "corpora.corpus",
    "ZeroPronounAnalyzer": "models.analyzer.modeling",
    "ZeroPronounAnalyzerConfig": "models.configuration",
    "BertForZeroPronounQA": "models.qa.modeling",
    "ZeroPronounQAConfig": "models.configuration",
    "ZeroPronounTrainer": "training.trainer",
    "ZeroPronounTrainingArguments": "training.training_arguments",
}
__all__ = ["Document", "ZpError", *_LAZY]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if _LAZY[name].startswith("models"):
        import_module("zp_hf.models.auto")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


# Unless these are set, the libraries report their use, and transformers has a service open a pull request on any
# repository whose weights are pickled, and then loads the unmerged result.
for _switch in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "DISABLE_SAFETENSORS_CONVERSION"):
    os.environ.setdefault(_switch, "1")


def _register_models(_: Any) -> None:
    """Where one of the models' own modules is what imports transformers, `models.loading` registers them later."""
    if not any(re.fullmatch(r"zp_hf\.models\..*(modeling|configuration|bidaf)", name) for name in list(sys.modules)):
        import_module("zp_hf.models.auto")


# Registering with the Auto classes imports torch, which takes seconds. It therefore happens when the program imports
# transformers, before or after this package, and never in a program that only reads corpora or runs an export.
register_post_import_hook(_register_models, "transformers")
register_post_import_hook(lambda _: import_module("zp_hf.inference.torch_pipeline"), "transformers.pipelines")
