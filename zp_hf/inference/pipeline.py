"""The transformers pipeline: a text in, a `Document` out."""

import os
from collections.abc import Sequence
from operator import index
from typing import Any

import torch
from transformers import Pipeline

from zp_hf.document import Document, Predicate
from zp_hf.errors import ZpError
from zp_hf.inference.sentences import split_sentences
from zp_hf.models.loading import load_trained

_WINDOWS_AT_ONCE = 16


class ZeroPronounPipeline(Pipeline):
    """Finds the zero pronouns of a text with a model of either architecture."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._codec = self.model.codec(self.tokenizer)

    def __call__(self, text: str, predicates: Sequence[tuple[int, int]] | None = None) -> Document:
        """Analyse one text. `predicates` are `(start, end)` offsets; an analyser finds them itself if they are None."""
        if not isinstance(text, str):
            raise ZpError(f"the text is a {type(text).__name__}. Pass one string at a time.")
        return super().__call__(text, predicates=predicates)

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return kwargs, {}, {}

    def preprocess(self, text: str, predicates: Sequence[tuple[int, int]] | None) -> dict[str, Any]:
        given = predicates is not None
        spans = [] if predicates is None else sorted((index(start), index(end)) for start, end in predicates)
        document = Document(None, text, split_sentences(text), [Predicate(s, e, text[s:e]) for s, e in spans])
        document.check()
        return {"document": document, "windows": sorted(self._codec.windows(document, given), key=len), "given": given}

    def _forward(self, encoded: dict[str, Any]) -> dict[str, Any]:
        windows, reduced = encoded["windows"], []
        for start in range(0, len(windows), _WINDOWS_AT_ONCE):
            batch = self._codec.collate(windows[start : start + _WINDOWS_AT_ONCE], encoded["given"])
            reduced += self._codec.reduce(self.model(**self._ensure_tensor_on_device(batch, self.device))).tolist()
        return encoded | {"reduced": reduced}

    def postprocess(self, model_outputs: dict[str, Any]) -> Document:
        return self._codec.annotate(**model_outputs)


def pipeline(model: str | os.PathLike[str], device: int | str | torch.device | None = None) -> ZeroPronounPipeline:
    """Load a trained model from a folder or the Hub, onto `device`, or else onto a GPU if there is one."""
    loaded, tokenizer = load_trained(os.fspath(model))
    return ZeroPronounPipeline(model=loaded, tokenizer=tokenizer, device=device)
