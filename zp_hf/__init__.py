"""Find, resolve and restore the zero pronouns of Japanese text with Hugging Face models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

from zp_hf.document import Document
from zp_hf.errors import ZpError

if TYPE_CHECKING:
    from zp_hf.corpora.corpus import load_documents
    from zp_hf.corpora.prepare import load_dataset
    from zp_hf.corpora.treebank import read_treebank
    from zp_hf.inference.datasets import annotate_dataset
    from zp_hf.inference.pipeline import pipeline
    from zp_hf.models import BertForZeroPronounQA, ZeroPronounAnalyzer, ZeroPronounAnalyzerConfig, ZeroPronounQAConfig
    from zp_hf.training.arguments import ZeroPronounTrainingArguments
    from zp_hf.training.trainer import ZeroPronounTrainer

__version__ = "0.4.0"
__all__ = [
    "BertForZeroPronounQA",
    "Document",
    "ZeroPronounAnalyzer",
    "ZeroPronounAnalyzerConfig",
    "ZeroPronounQAConfig",
    "ZeroPronounTrainer",
    "ZeroPronounTrainingArguments",
    "ZpError",
    "annotate_dataset",
    "load_dataset",
    "load_documents",
    "pipeline",
    "read_treebank",
]

_LAZY = {
    "BertForZeroPronounQA": "models",
    "ZeroPronounAnalyzer": "models",
    "ZeroPronounAnalyzerConfig": "models",
    "ZeroPronounQAConfig": "models",
    "ZeroPronounTrainer": "training.trainer",
    "ZeroPronounTrainingArguments": "training.arguments",
    "annotate_dataset": "inference.datasets",
    "load_dataset": "corpora.prepare",
    "load_documents": "corpora.corpus",
    "pipeline": "inference.pipeline",
    "read_treebank": "corpora.treebank",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


# Registering with the Auto classes imports torch, which takes seconds. It therefore happens when the program imports
# transformers, before or after this package, and never in a program that only reads corpora or prints its help.
register_post_import_hook(lambda _: import_module("zp_hf.models"), "transformers")
register_post_import_hook(lambda _: import_module("zp_hf.inference.pipeline"), "transformers.pipelines")
