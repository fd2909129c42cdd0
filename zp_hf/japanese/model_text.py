"""A text as a model or a dictionary reads it: without its markup, and in one spelling."""

from collections.abc import Sequence

from zp_hf.japanese.spelling import Spelling
from zp_hf.prose.stripping import Stripped
from zp_hf.spans import Markup, Span


class ModelText:
    """`forward` and `back` are moves for `Document.moved`. With `within`, it is only that part of the user's text."""

    def __init__(self, text: str, markup: Sequence[Markup], within: Span | None = None) -> None:
        self._stripped = Stripped(text, markup, within)
        self._spelling = Spelling.of(self._stripped.text)
        self.text = self._spelling.text if self._spelling else self._stripped.text
        self.is_changed = bool(markup or self._spelling)

    def forward(self, start: int, end: int, kind: type) -> tuple[int, int]:
        """Move a span of the user's text here."""
        start, end = self._stripped.forward(start, end)
        return self._spelling.forward(start, end, kind) if self._spelling and start < end else (start, end)

    def within(self, start: int, end: int) -> tuple[int, int]:
        """Move a span here, so that neighbours do not come to overlap."""
        start, end = self._stripped.forward(start, end)
        return self._spelling.within(start, end) if self._spelling else (start, end)

    def back(self, start: int, end: int, kind: type) -> tuple[int, int]:
        """Move a span to the user's text. It is empty if it lies inside one character there."""
        start, end = self._spelling.back(start, end, kind) if self._spelling else (start, end)
        return self._stripped.back(start, end) if start < end else (0, 0)
