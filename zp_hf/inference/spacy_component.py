"""The spaCy component `zp_hf`. spaCy finds it through an entry point."""

from collections.abc import Iterable, Iterator
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc, Span

from zp_hf.document import Document
from zp_hf.inference.loading import load_annotator
from zp_hf.inference.texts import Request, analyze_texts

_KEY = "zp_hf"  # `user_data` holds the JSON form, so that a Doc can be saved and sent between processes


@Language.factory("zp_hf", default_config={"device": None})
class ZeroPronounComponent:
    """Sets `doc._.zp_hf` to the Document, and `doc.spans["predicates"]` to the tokens that hold each predicate."""

    def __init__(self, nlp: Language, name: str, model: str, device: str | None) -> None:
        self._annotator = load_annotator(model, device)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """Annotate in order. Batches go by tokens, whatever `batch_size` is."""
        asked, waiting = tee(docs)
        for document, doc in zip(
            analyze_texts(self._annotator, (Request(d.text) for d in asked)), waiting, strict=True
        ):
            doc.user_data[_KEY] = document.to_dict()
            spans: list[Span | None] = [
                doc.char_span(p.start, p.end, alignment_mode="expand") for p in document.predicates
            ]
            doc.spans["predicates"] = [span for span in spans if span is not None]
            yield doc


def _document(doc: Doc) -> Document | None:
    return Document.from_dict(doc.user_data[_KEY]) if _KEY in doc.user_data else None


Doc.set_extension(_KEY, getter=_document, force=True)
