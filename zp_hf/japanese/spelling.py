"""Give the model one spelling of a text, and carry offsets between that and the user's."""

import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import accumulate

import regex

from zp_hf.spans import Argument, Mention

# Half-width kana, and enclosed or squared words such as ㈱ and ㍿. The training data has the other wide and odd forms.
_COMPATIBLE = r"\uff61-\uff9f\u3220-\u3243\u3280-\u32b0\u32ff-\u3357\u337b-\u337f"
_WIDENED = regex.compile(f"[{_COMPATIBLE}]")
_PADDING = r"[\t\p{Zs}]{16,}"
_UNUSUAL = regex.compile(
    rf"[{_COMPATIBLE}\p{{GCB=Extend}}\p{{GCB=ZWJ}}\p{{GCB=SpacingMark}}\p{{GCB=RI}}\p{{GCB=V}}]|{_PADDING}"
)


@dataclass(frozen=True)
class Spelling:
    """A text in composed, full-width form, with one space for a long run of them.

    `forward` and `back` are moves for `Document.moved`. Neither splits what a person sees as one character.
    """

    text: str
    original_edges: list[int]
    edges: list[int]

    @classmethod
    def of(cls, original: str) -> Spelling | None:
        """Give None for the usual text, which needs no other spelling."""
        if not _UNUSUAL.search(original):
            return None
        units = regex.findall(rf"{_PADDING}|\X", original)
        spelt = [_spelt(unit) for unit in units]
        return cls("".join(spelt), *([0, *accumulate(map(len, parts))] for parts in (units, spelt)))

    def forward(self, start: int, end: int, kind: type) -> tuple[int, int]:
        """Give the least span of the model's spelling that covers one of the user's."""
        first, last = bisect_right(self.original_edges, start) - 1, bisect_left(self.original_edges, end)
        return self.edges[first], self.edges[last]

    def within(self, start: int, end: int) -> tuple[int, int]:
        """Move both edges up to whole characters of the model's spelling, so that neighbours do not come to overlap."""
        return self.edges[bisect_left(self.original_edges, start)], self.edges[bisect_left(self.original_edges, end)]

    def back(self, start: int, end: int, kind: type) -> tuple[int, int]:
        """A noun phrase takes each character that it touches. Other edges move up, so that spans keep their order."""
        first = (
            bisect_right(self.edges, start) - 1
            if issubclass(kind, Argument | Mention)
            else bisect_left(self.edges, start)
        )
        return self.original_edges[first], self.original_edges[bisect_left(self.edges, end)]


def _spelt(unit: str) -> str:
    if len(unit) > 2 and unit.isspace():
        return unit[0]
    return unicodedata.normalize("NFKC" if _WIDENED.search(unit) else "NFC", unit)
