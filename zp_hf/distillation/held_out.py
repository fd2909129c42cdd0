"""Keep from a student the text that it will be scored on."""

import unicodedata
from collections.abc import Iterable

import regex

from zp_hf.document import Document

_LONG = 15  # letters. Shorter sentences are greetings and the like, which any text may have.
_NO_LETTERS = regex.compile(r"\([ぁ-ゖ]+\)|\W")  # readings in brackets, as Keyaki has them, and marks and spaces


class HeldOutText:
    """Knows a long sentence by its first letters or its last, however another copy is split, spaced or punctuated."""

    def __init__(self, documents: Iterable[Document]) -> None:
        sentences = (_letters(own.text_of(sentence)) for own in documents for sentence in own.sentences)
        self._edges = {edge for own in sentences if len(own) >= _LONG for edge in (own[:_LONG], own[-_LONG:])}

    def is_in(self, passage: Document) -> bool:
        """Whether the passage shares a long sentence with the held-out documents."""
        letters = _letters("".join(map(passage.text_of, passage.sentences)))
        return not self._edges.isdisjoint(letters[at : at + _LONG] for at in range(len(letters) - _LONG + 1))


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", unicodedata.normalize("NFKC", text))
