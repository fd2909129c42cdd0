"""All that the trainer and the pipeline need to know of an architecture: how data goes in and answers come out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Set, Sized
from typing import Any, Generic, TypeVar

from zp_hf.document import Document
from zp_hf.encoding.batching import Batch

W = TypeVar("W", bound=Sized)


class Codec(ABC, Generic[W]):
    """Encodes data as windows of type `W`, whose length is their tokens, and decodes a model's outputs.

    A model's `reduce` shrinks a batch's logits at once to a few numbers for each answer, so evaluation holds and
    gathers no logits. `decode` makes a window's *output* of those numbers. The other methods take such outputs, for
    windows in any order.
    """

    config: Any
    """The model's."""

    @property
    @abstractmethod
    def layers(self) -> Set[str]:
        """Which of `predicates`, `clause`, `zero_pronouns` and `arguments` the model finds."""

    @abstractmethod
    def labelled_windows(self, dataset: Iterable[Any], training: bool = False) -> list[W]:
        """Encode data to score, or to train on."""

    @abstractmethod
    def windows(self, documents: Sequence[Document]) -> list[list[W]]:
        """Encode each text to annotate."""

    @abstractmethod
    def count(self, windows: Sequence[W]) -> int:
        """Count the labelled predicates or questions."""

    @abstractmethod
    def input_ids(self, window: W) -> list[int]:
        """Give a window's tokens."""

    @abstractmethod
    def collate(self, windows: Sequence[W], given: bool = True, targets: bool = True) -> Batch:
        """Make the arguments of the model's `forward`."""

    def decode(self, window: W, reduced: Any) -> Any:
        """Do the decoding that needs no other window."""
        return reduced

    @abstractmethod
    def annotate(self, document: Document, windows: Sequence[W], outputs: Sequence[Any], given: bool) -> Document:
        """Give the document with the model's answers."""
