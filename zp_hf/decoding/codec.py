"""All that the trainer and the pipeline need to know of an architecture: how data goes in and answers come out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Sized
from typing import Any, Generic, TypeVar

from zp_hf.document import Document
from zp_hf.encoding.batching import Batch

W = TypeVar("W", bound=Sized)


class Codec(ABC, Generic[W]):
    """Encodes data as windows of type `W`, whose length is their tokens, and decodes a model's outputs.

    A model's `reduce` shrinks a batch's logits at once to a few numbers for each answer, so evaluation holds and
    gathers no logits. A codec works on those numbers, as lists, for windows in any order.
    """

    config: Any
    """The model's."""

    @abstractmethod
    def labelled_windows(self, dataset: Iterable[Any], training: bool = False) -> list[W]:
        """Encode data to score, or to train on."""

    @abstractmethod
    def windows(self, documents: Sequence[Document], given: bool) -> list[list[W]]:
        """Encode each text to annotate. Its predicates are `given`, or else are to be found."""

    @abstractmethod
    def count(self, windows: Sequence[W]) -> int:
        """Count the labelled predicates or questions."""

    @abstractmethod
    def input_ids(self, window: W) -> list[int]:
        """Give a window's tokens."""

    @abstractmethod
    def collate(self, windows: Sequence[W], given: bool = True, targets: bool = True) -> Batch:
        """Make the arguments of the model's `forward`."""

    @abstractmethod
    def annotate(self, document: Document, windows: Sequence[W], reduced: Sequence[Any], given: bool) -> Document:
        """Give the document with the model's answers."""
