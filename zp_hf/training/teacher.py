"""Have a trained analyser fill in the layers that training data lacks, so that a smaller one can learn them there."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from huggingface_hub import snapshot_download
from tqdm import tqdm

from zp_hf.corpora.cache import built_once
from zp_hf.corpora.document_files import read_documents, write_documents
from zp_hf.corpora.sources import read_file
from zp_hf.decoding.annotator import Annotator
from zp_hf.document import Document, Predicate
from zp_hf.errors import ZpError
from zp_hf.inference.exported import MANIFEST, find_export
from zp_hf.inference.loading import load_annotator
from zp_hf.models.hardware import set_cpu_threads
from zp_hf.models.loading import explained_load

_MODEL_FILES = ["config.json", "model*.safetensors", MANIFEST, "*.onnx*"]
_DOCUMENTS_AT_ONCE = 64
_FILE = "train.jsonl"


@dataclass(frozen=True)
class Teacher:
    """An analyser or its export, in a folder or on the Hub. It is loaded only for labels that are not in the cache."""

    name: str

    @property
    def title(self) -> str:
        """Its name in a model card, which should not tell where the user keeps files."""
        return Path(self.name).resolve().name if Path(self.name).exists() else self.name

    @cached_property
    def digest(self) -> str:
        """Changes with its weights and settings, but not with its place."""
        folder = find_export(self.name) or Path(self.name)
        if not folder.exists():
            with explained_load(self.name):
                folder = Path(snapshot_download(self.name, allow_patterns=_MODEL_FILES))
        total = hashlib.sha256()
        for path in sorted(path for pattern in _MODEL_FILES for path in folder.glob(pattern)):
            with path.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        return total.hexdigest()

    def label(self, documents: Sequence[Document], key: str, title: str) -> list[Document]:
        """Fill in the documents. `key` changes whenever they do, and `title` names them in the progress bar."""
        filled = self._filled_in(documents, title)
        folder = built_once("taught", f"{self.digest} {key}", lambda draft: write_documents(draft / _FILE, filled))
        return read_documents(read_file(folder / _FILE))

    def _filled_in(self, documents: Sequence[Document], title: str) -> Iterator[Document]:
        for start in tqdm(range(0, len(documents), _DOCUMENTS_AT_ONCE), f"Labelling {title}", disable=None):
            some = documents[start : start + _DOCUMENTS_AT_ONCE]
            yield from map(fill_in, some, self._annotator(some, given=False))

    @cached_property
    def _annotator(self) -> Annotator:
        set_cpu_threads(None)
        annotator = load_annotator(self.name)
        if "predicates" not in annotator.codec.layers:
            raise ZpError(f"{self.name} cannot find predicates. Give --teacher an analyser trained on a treebank.")
        return annotator


def fill_in(document: Document, analysed: Document) -> Document:
    """Add what a model said of a document's text to the document's own labels, none of which changes.

    A predicate takes its null layers from the one found at the same place. A partial document also takes the found
    predicates that overlap none of its own, and is no longer partial if the model found all of its own.
    """
    found = {(predicate.start, predicate.end): predicate for predicate in analysed.predicates}
    predicates = [_filled(own, found.get((own.start, own.end), own)) for own in document.predicates]
    if not document.partial:
        return replace(document, predicates=predicates)
    taken = {offset for own in predicates for offset in range(own.start, own.end)}
    added = [other for other in analysed.predicates if taken.isdisjoint(range(other.start, other.end))]
    missed = any((own.start, own.end) not in found for own in predicates)
    return replace(document, predicates=sorted(predicates + added, key=lambda p: p.start), partial=missed)


def _filled(own: Predicate, found: Predicate) -> Predicate:
    pronouns = found if own.zero_pronouns is None else own
    arguments = found if own.arguments is None else own
    return replace(
        own,
        clause=own.clause or found.clause,
        zero_pronouns=pronouns.zero_pronouns,
        arguments=arguments.arguments,
        known_cases=arguments.known_cases,
    )
