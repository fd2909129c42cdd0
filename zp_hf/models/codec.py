"""All that the trainer and the pipeline need to know of an architecture: how data goes in and answers come out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Sized
from typing import Any, Generic, TypeVar

import torch

from zp_hf.answers import Answer, Candidate
from zp_hf.document import Document

W = TypeVar("W", bound=Sized)


class Codec(ABC, Generic[W]):
    """Encodes data as windows of type `W`, whose length is their tokens, and decodes a model's outputs.

    Decoding has two steps. `reduce` shrinks a batch's logits at once to a few numbers for each answer, so evaluation
    holds and gathers no logits. The rest works on those numbers, as lists, for windows in any order.
    """

    @abstractmethod
    def labelled_windows(self, dataset: Iterable[Any]) -> list[W]:
        """Encode data to train on or to score."""

    @abstractmethod
    def windows(self, document: Document, given: bool) -> list[W]:
        """Encode a text to annotate. Its predicates are `given`, or else are to be found."""

    @abstractmethod
    def input_ids(self, window: W) -> list[int]:
        """Give a window's tokens."""

    @abstractmethod
    def collate(self, windows: Sequence[W], given: bool = True) -> dict[str, torch.Tensor]:
        """Make the arguments of the model's `forward`."""

    @abstractmethod
    def reduce(self, output: Any) -> torch.Tensor:
        """Keep, for each window of a batch, only what decoding needs."""

    @abstractmethod
    def gold(self, windows: Sequence[W]) -> list[Answer]:
        """Give the right answer for each labelled predicate, in the data's order, with offsets into its sentence."""

    @abstractmethod
    def candidates(self, windows: Sequence[W], reduced: Sequence[Any]) -> list[Candidate]:
        """Give the model's best answer for each of those."""

    @abstractmethod
    def annotate(self, document: Document, windows: Sequence[W], reduced: Sequence[Any], given: bool) -> Document:
        """Give the document with the model's answers."""
