"""The spaCy component `zp_hf`. spaCy finds it through an entry point."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from zp_hf.document import Document
from zp_hf.files.writing import replacing
from zp_hf.inference.exported import find_export
from zp_hf.inference.pipeline import TextPipeline, pipeline
from zp_hf.ready import READY

_KEY = "zp_hf"  # `user_data` holds the JSON form, so that a Doc can be saved and sent between processes


@Language.factory("zp_hf", default_config={"model": READY, "device": None})
class ZeroPronounComponent:
    """Sets `doc._.zp_hf` to the Document, and `doc.spans["predicates"]` to the tokens that hold each predicate."""

    def __init__(self, nlp: Language, name: str, model: str, device: str | None) -> None:
        self._model, self._device = model, device
        self._pipeline: TextPipeline | None = None

    def _analyze(self) -> Any:
        """Load the model when it is first needed, since a saved pipeline names its own copy only in `from_disk`."""
        if self._pipeline is None:
            self._pipeline = pipeline(self._model, self._device)
        return self._pipeline

    def to_disk(self, path: str | Path, **_: Any) -> None:
        """Save the model itself, so that the spaCy pipeline works on another machine."""
        if Path(self._model).resolve() == Path(path).resolve():
            return
        with replacing(Path(path).with_name(".zp_hf")) as draft:
            if export := find_export(self._model):
                shutil.copytree(export, draft)
            else:
                self._analyze().save_pretrained(draft)
        shutil.rmtree(path, ignore_errors=True)  # an earlier save may be of the other kind
        Path(path).with_name(".zp_hf").rename(path)

    def from_disk(self, path: str | Path, **_: Any) -> ZeroPronounComponent:
        """Use the saved model. Where there is none, the config's still serves."""
        if Path(path).is_dir():
            self._model, self._pipeline = str(Path(path).absolute()), None
        return self

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """Annotate in order. Batches go by tokens, whatever `batch_size` is."""
        asked, waiting = tee(docs)
        for document, doc in zip(self._analyze()(d.text for d in asked), waiting, strict=True):
            doc.user_data[_KEY] = document.to_dict()
            spans: list[Span | None] = [
                doc.char_span(p.start, p.end, alignment_mode="expand") for p in document.predicates
            ]
            doc.spans["predicates"] = [span for span in spans if span is not None]
            yield doc


def _document(doc: Doc) -> Document | None:
    return Document.from_dict(doc.user_data[_KEY]) if _KEY in doc.user_data else None


Doc.set_extension(_KEY, getter=_document, force=True)
