"""What a head's targets and answers offer to the analyser."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from numpy.typing import ArrayLike, NDArray

from zp_hf.document import Document
from zp_hf.encoding.batching import Arrays
from zp_hf.encoding.windows import Window
from zp_hf.models.processing import Threshold
from zp_hf.models.settings import AnalyzerSettings
from zp_hf.spans import Span


class Found(NamedTuple):
    """The predicates or the nouns of one sentence, and their entries in the arrays. `offsets` are by position."""

    text: str
    offsets: list[int]
    sentence: Span
    spans: list[Span]
    arrays: Arrays
    is_lesson: bool

    def each(self, *names: str) -> Any:
        """Go through the entries of some arrays."""
        return zip(*(self.arrays[name].tolist() for name in names), strict=True)

    def choices(
        self, exophors: Sequence[str], indices: NDArray[Any], scores: NDArray[Any]
    ) -> list[tuple[str | int, float]]:
        """Spell a choosing head's best choices as exophors, and as the offsets where phrases end."""
        count, pairs = len(exophors), zip(indices.tolist(), scores.tolist(), strict=True)
        return [(exophors[i] if i < count else self.offsets[i - count] + 1, score) for i, score in pairs if score > 0]


class HeadProcessor(ABC):
    """The targets and the decoding of one `layer`, which is a field of a predicate unless a subclass says otherwise."""

    layer: ClassVar[str]
    anchors: ClassVar[str] = "predicates"
    """What it answers for: `predicates` or `mentions`."""
    by_character: ClassVar[tuple[str, ...]] = ()
    """The targets whose last axis is the window's characters."""

    def __init__(self, settings: AnalyzerSettings) -> None:
        self.settings = settings

    def is_taught_by(self, document: Document) -> bool:
        """Whether a document annotates this layer."""
        return any(getattr(predicate, self.layer) is not None for predicate in document.predicates)

    @abstractmethod
    def targets(self, window: Window) -> dict[str, ArrayLike]:
        """Say what the head should find. Numbers are `IGNORED` where the data is null, and are padded with that."""

    @abstractmethod
    def decode(self, found: Found) -> Sequence[Any]:
        """Give a value for each of the spans."""

    def annotate(self, document: Document, values: Sequence[Any], threshold: Threshold) -> Document:
        """Put the values of all its predicates into the document."""
        return document.with_layer(self.layer, values)
