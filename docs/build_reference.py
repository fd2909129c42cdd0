"""Write reference.md from the package's signatures and docstrings.

python docs/build_reference.py
"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import zp_hf
from zp_hf import schema, spans
from zp_hf.annotation import Annotation
from zp_hf.evaluation.scoring import score
from zp_hf.inference.pipeline import TextPipeline
from zp_hf.models import settings

_METHODS: dict[Any, tuple[str, ...]] = {
    TextPipeline: ("__call__", "ask"),
    zp_hf.Document: ("restore", "insertions", "to_dict", "from_dict", "check", "text_of", "by_sentence"),
    spans.Predicate: ("by_case",),
    zp_hf.ZeroPronounAnalyzer: ("from_encoder", "push_to_hub"),
    zp_hf.ZeroPronounTrainer: ("train",),
}
_SECTIONS: dict[str, list[Any]] = {
    "Analysing": [zp_hf.pipeline, TextPipeline, zp_hf.annotate_dataset, zp_hf.ZpError],
    "Documents": [zp_hf.Document, Annotation, spans.Predicate, spans.Argument, schema.ZeroPronoun],
    "Further layers": [spans.Turn, spans.Markup, spans.Noun, spans.Entity, spans.Question],
    "Data and scores": [zp_hf.load_dataset, zp_hf.load_documents, zp_hf.read_treebank, score],
    "Models": [
        *(zp_hf.ZeroPronounAnalyzer, zp_hf.ZeroPronounAnalyzerConfig, zp_hf.BertForZeroPronounQA),
        *(zp_hf.ZeroPronounQAConfig, settings.Settings, settings.AnalyzerSettings, settings.QASettings),
    ],
    "Training": [zp_hf.ZeroPronounTrainer, zp_hf.ZeroPronounTrainingArguments],
}


def _entry(item: Any, name: str) -> str:
    if not inspect.isclass(item) or issubclass(item, schema.Part):
        parameters = (own for own in inspect.signature(item).parameters.values() if own.name != "self")
        plain = (re.sub("=<factory>", "=…", str(own.replace(annotation=own.empty))) for own in parameters)
        name += f"({', '.join(plain)})"
    text, _, arguments = (inspect.getdoc(item) or "").partition("Args:\n")
    listed = re.sub(r"^    (\w+):", r"- `\1`:", arguments.replace("\n        ", "\n  "), flags=re.MULTILINE)
    return f"### `{name}`\n\n{text}{listed}"


def _parts() -> Iterator[str]:
    yield "# API reference\n\n`python docs/build_reference.py` builds this page from the docstrings."
    for title, items in _SECTIONS.items():
        yield f"## {title}"
        for item in items:
            yield _entry(item, f"{'zp_hf' if item.__name__ in zp_hf.__all__ else item.__module__}.{item.__name__}")
            yield from (_entry(getattr(item, name), f"{item.__name__}.{name}") for name in _METHODS.get(item, ()))


def reference() -> str:
    return "\n\n".join(_parts()) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
