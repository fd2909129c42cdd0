"""What the codecs share whose data are Documents, read in windows of sentences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from zp_hf.answers import Answer
from zp_hf.decoding.codec import Codec
from zp_hf.document import Document, Predicate
from zp_hf.encoding.passages import Excerpt, PassageEncoder, PassageWindow
from zp_hf.errors import ZpError

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

T = TypeVar("T")


class PassageCodec(Codec[PassageWindow]):
    """Makes the windows. A subclass collates and decodes them."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, config: Any) -> None:
        self.config = config
        self._encoder = PassageEncoder(tokenizer, config)
        self._pad_token = tokenizer.pad_token_id or 0

    def labelled_windows(self, dataset: Iterable[Document], training: bool = False) -> list[PassageWindow]:
        documents = list(dataset)
        for document in documents:
            if not isinstance(document, Document):
                raise ZpError("this model takes Documents, not rows. Read them with zp_hf.load_documents.")
            document.check()
        excerpts = chain.from_iterable(self._encoder.excerpts(documents, training))
        return self._encoder.packed(excerpts) if training else _numbered(excerpts)

    def windows(self, documents: Sequence[Document]) -> list[list[PassageWindow]]:
        return [_numbered(excerpts) for excerpts in self._encoder.excerpts(documents)]

    def count(self, windows: Sequence[PassageWindow]) -> int:
        return sum(p.is_labelled or p.arguments is not None for p, _ in given_predicates(windows))

    def input_ids(self, window: PassageWindow) -> list[int]:
        return self._encoder.input_ids(window)

    def gold(self, windows: Sequence[PassageWindow]) -> list[Answer]:
        """Give the right answer for each labelled predicate, in the data's order, with offsets into its sentence."""
        return [Answer.of(p, origin) for p, origin in given_predicates(windows) if p.is_labelled]


def in_order(windows: Sequence[PassageWindow], outputs: Sequence[Iterable[T]]) -> list[T]:
    """Join the windows' outputs, in the order of the text."""
    pairs = sorted(zip(windows, outputs, strict=True), key=lambda pair: pair[0].index)
    return [item for _, own in pairs for item in own]


def given_predicates(windows: Sequence[PassageWindow]) -> list[tuple[Predicate, int]]:
    """List the windows' predicates in the order of the text, each with the start of its sentence."""
    pieces = in_order(windows, [window.pieces for window in windows])
    return [(predicate, piece.sentence.start) for piece in pieces for predicate in piece.predicates]


def _numbered(excerpts: Iterable[Excerpt]) -> list[PassageWindow]:
    return [PassageWindow(index, [excerpt]) for index, excerpt in enumerate(excerpts)]
