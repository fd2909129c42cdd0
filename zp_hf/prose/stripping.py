"""A stretch of text without its markup, with offsets both ways."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from zp_hf.spans import Markup, Span


class Stripped:
    """`forward` and `back` are moves for `Document.moved`. A span that goes back leaves out the markup at its edges."""

    def __init__(self, text: str, markup: Sequence[Markup], within: Span | None = None) -> None:
        start, end = (within.start, within.end) if within else (0, len(text))
        # The starts and the ends of the markup, there and here. What lies before the stretch counts as markup too.
        self._there, self._here = ([-1], [start]), ([-1], [0])
        parts, length = [], 0
        for index in range(bisect_right(markup, start, key=lambda own: own.end), len(markup)):
            if (own := markup[index]).start >= end:
                break
            parts += [text[self._there[1][-1] : own.start], own.reads]
            length += len(parts[-2])
            edges = max(own.start, start), min(own.end, end), length, length + len(own.reads)
            length = edges[-1]
            for column, edge in zip((*self._there, *self._here), edges, strict=True):
                column.append(edge)
        self.text = "".join([*parts, text[self._there[1][-1] : end]])

    def forward(self, start: int, end: int, kind: type | None = None) -> tuple[int, int]:
        """Carry a span of the unchanged text here."""
        return _across(start, end, self._there, self._here)

    def back(self, start: int, end: int, kind: type | None = None) -> tuple[int, int]:
        """Carry a span to the unchanged text."""
        return _across(start, end, self._here, self._there)


def _across(start: int, end: int, source: Sequence[list[int]], target: Sequence[list[int]]) -> tuple[int, int]:
    first, last = bisect_right(source[0], start) - 1, bisect_left(source[0], end) - 1
    past = start - source[1][first]
    return target[0][first] if past < 0 else target[1][first] + past, target[1][last] + max(0, end - source[1][last])
