"""The transformers pipeline: texts in, a `Document` out for each."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from zp_hf.answers import Reply
from zp_hf.decoding.reading import ReadingCodec
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.inference.exported import ExportedModel, find_export
from zp_hf.inference.texts import Request, Spans, analyze_texts, check_text
from zp_hf.models import ZeroPronounModel
from zp_hf.models.loading import load_trained

TASK = "zero-pronouns"


class ZeroPronounPipeline(Pipeline):
    """Analyses text with a trained or exported model of either architecture. It makes its own batches."""

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_feature_extractor = _load_video_processor = False

    def __init__(self, model: ZeroPronounModel | ExportedModel, tokenizer: Any = None, **kwargs: Any) -> None:
        if isinstance(model, ZeroPronounModel):
            super().__init__(model, tokenizer, **kwargs)
            self.annotator = model.eval().annotator(tokenizer)
        elif isinstance(model, ExportedModel):  # `Pipeline` sets up only torch models
            self.model, self.tokenizer, self.task, self.device = model, model.tokenizer, TASK, torch.device("cpu")
            self.annotator = model.to_annotator()
        else:
            raise ZpError(f"a {type(model).__name__} is no model of zp_hf. Fine-tune it first, with `zp-hf train`.")

    def __call__(self, texts: Any, predicates: Any = None) -> Any:
        """Give a Document for a string, a list for a list or tuple, and for any other iterable an iterator, in order.

        `predicates` are `(start, end)` offsets, with one list for each text. Without them an analyser finds its own.
        """
        if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
            return self.postprocess(self._forward(self.preprocess(texts, predicates)))
        documents = analyze_texts(self.annotator, _requests(texts, predicates))
        return list(documents) if isinstance(texts, list | tuple) else documents

    def ask(self, text: str, question: str) -> Reply | None:
        """Answer a question about a text with a span of it, or give None if the model finds no answer."""
        if not isinstance(codec := self.annotator.codec, ReadingCodec):
            raise ZpError("this model answers no questions in words. Use one that `recipes/train_pas.py` trained.")
        check_text(text)
        check_text(question)
        windows = codec.ask(text, question)
        return codec.reply(text, windows, self.annotator.outputs(windows))

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, {}, {}

    def preprocess(self, text: Any, predicates: Spans | None = None) -> Request:
        return Request(text, predicates=predicates)

    def _forward(self, request: Request) -> list[Document]:
        return list(analyze_texts(self.annotator, [request]))

    def postprocess(self, documents: Sequence[Document]) -> Document:
        return documents[0]

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """Save the model and tokenizer alone. `Pipeline` would add code that then needs `trust_remote_code`."""
        if isinstance(self.model, ExportedModel):
            raise ZpError(f"an exported model is already saved. Copy {self.model.folder}.")
        self.model.save_pretrained(save_directory, **kwargs)
        self.tokenizer.save_pretrained(save_directory)


def _requests(texts: Iterable[str], predicates: Iterable[Spans] | None) -> Iterator[Request]:
    lists: Iterator[Any] = repeat(None) if predicates is None else iter(predicates)
    for text in texts:
        if (spans := next(lists, ...)) is ... or (spans is None and predicates is not None):
            raise ZpError("a text has no list of predicates. Give one for each text.")
        yield Request(text, predicates=spans)
    if predicates is not None and next(lists, ...) is not ...:
        raise ZpError("there are more lists of predicates than texts. Give one for each text.")


def pipeline(model: str | os.PathLike[str], device: int | str | torch.device | None = None) -> ZeroPronounPipeline:
    """Load a trained or exported model from a folder or the Hub.

    A trained one goes onto `device`, or else onto a GPU if there is one. An exported one runs on the CPU.
    """
    return load_pipeline(os.fspath(model), find_export(os.fspath(model)), device)


def load_pipeline(name: str, export: Path | None, device: int | str | torch.device | None) -> ZeroPronounPipeline:
    """Do the same for a caller that has already looked for the model's `export`."""
    if export is None:
        return ZeroPronounPipeline(*load_trained(name), task=TASK, device=device)
    if device not in (None, -1) and str(device) != "cpu":
        raise ZpError(f"{name} is an export, which runs on the CPU. For {device}, load the trained model.")
    return ZeroPronounPipeline(ExportedModel(export))


PIPELINE_REGISTRY.register_pipeline(TASK, pipeline_class=ZeroPronounPipeline, pt_model=AutoModel, type="text")
