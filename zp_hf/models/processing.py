"""All that the trainer and the pipeline need to know of an architecture: how Documents go in and come out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Set, Sized
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Protocol

from zp_hf.document import Document
from zp_hf.encoding.batching import Arrays
from zp_hf.encoding.tokens import TextTokenizer
from zp_hf.encoding.window_maker import WindowMaker
from zp_hf.encoding.windows import Window
from zp_hf.errors import ZpError
from zp_hf.models.settings import Settings
from zp_hf.schema import BASIC, Labels, to_label


class Runtime(Protocol):
    """Runs a model's graphs, with torch or with ONNX Runtime. `workers` threads may each give it `batch_tokens`."""

    batch_tokens: int
    workers: int

    def run(self, graph: str, inputs: Arrays) -> Arrays:
        """Give a graph's named arrays. It ignores inputs that it has no use for."""


@dataclass
class Threshold:
    """Applies the null threshold, and notes each margin that it was asked about, so that it can be tuned."""

    value: float
    margins: list[float] = field(default_factory=list)

    def keeps(self, margin: float) -> bool:
        """Whether an answer stands whose score passes the null score by this much."""
        self.margins.append(margin)
        return margin >= self.value


class Processor[W: Sized](ABC):
    """Encodes Documents as windows of type `W`, whose length is their tokens, and decodes a model's named arrays.

    Those arrays hold a few numbers for each answer, so evaluation keeps and gathers no logits. `decode` makes a
    window's *output* of them, and `annotate` makes a Document of its windows' outputs.
    """

    labels: Labels = BASIC
    """The cases and exophors to read of a corpus."""

    def __init__(self, tokenizer: Any, settings: Settings) -> None:
        self.settings = settings
        self.tokenize = TextTokenizer(tokenizer, settings.word_segmenter)

    @property
    @abstractmethod
    def layers(self) -> Set[str]:
        """The fields of a Document, or of its predicates, that the model fills."""

    def documents(self, dataset: Iterable[Any]) -> list[Document]:
        """Check the data that a trainer is given, and make Documents of any rows."""
        documents = list(dataset)
        for index, item in enumerate(documents):
            if isinstance(item, Document):
                item.check()
            else:
                documents[index] = self._read_row(item)
        return documents

    def _read_row(self, row: Any) -> Document:
        raise ZpError("this model takes Documents, not rows. Read them with zp_hf.load_documents.")

    def prepare_to_learn(self, documents: Sequence[Document]) -> None:
        """Refuse training data that the model cannot learn, and note in the settings what it will."""
        known = set((self.settings.id2label or {}).values())
        labels = {to_label(p.zero_pronouns or ()) for d in documents for p in d.predicates if p.is_labelled}
        if "zero_pronouns" in self.layers and (unknown := labels - known):
            raise ZpError(f"the model lacks the classes {sorted(unknown)}. Call model.add_labels(rows['label']).")

    def count(self, documents: Iterable[Document]) -> int:
        """Count the predicates or questions that have something to teach."""
        return sum(p.is_labelled for document in documents for p in document.predicates)

    @abstractmethod
    def windows(self, documents: Sequence[Document]) -> list[list[W]]:
        """Encode each document."""

    def training_windows(self, documents: Sequence[Document]) -> list[W]:
        """Encode data to train on."""
        return list(chain.from_iterable(self.windows(documents)))

    @abstractmethod
    def input_ids(self, window: W) -> list[int]:
        """Give a window's tokens."""

    @abstractmethod
    def collate(self, windows: Sequence[W], given: bool = True, targets: bool = True) -> Arrays:
        """Make the arguments of the model's `forward`."""

    def run(self, runtime: Runtime, batch: Arrays) -> Arrays:
        """Give the named arrays of a batch."""
        return runtime.run("read", batch)

    @abstractmethod
    def decode(self, window: W, arrays: Arrays) -> Any:
        """Do the decoding that needs no other window. The arrays are this window's alone."""

    def decode_batch(self, windows: Sequence[W], arrays: Arrays) -> list[Any]:
        """Give each window's output."""
        return [self.decode(w, {name: own[i] for name, own in arrays.items()}) for i, w in enumerate(windows)]

    @abstractmethod
    def annotate(self, document: Document, outputs: Sequence[Any], given: bool, threshold: Threshold) -> Document:
        """Put the model's answers into a document that has no layers but, if they are `given`, its predicates."""


class SentenceProcessor(Processor[Window]):
    """For a model that reads windows of whole sentences."""

    maker: WindowMaker

    @property
    def knows_speakers(self) -> bool:
        """Whether the model has learnt to read who speaks."""
        return False

    def windows(self, documents: Sequence[Document]) -> list[list[Window]]:
        return [
            [Window([excerpt]) for excerpt in excerpts]
            for excerpts in self.maker.excerpts(documents, speakers=self.knows_speakers)
        ]

    def training_windows(self, documents: Sequence[Document]) -> list[Window]:
        excerpts = chain.from_iterable(self.maker.excerpts(documents, training=True, speakers=True))
        return self.maker.packed(own for own in excerpts if own.teaches)

    def input_ids(self, window: Window) -> list[int]:
        return self.maker.input_ids(window)
