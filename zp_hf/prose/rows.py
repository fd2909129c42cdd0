"""A row of prose, and the markup that any kind of text may have within one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from zp_hf.spans import OPAQUE, Markup

LINE = re.compile(r"(?:^|(?<=[\r\n]))(?!(?<=\r)\n)[^\r\n]*")
ITEM_NUMBER = r"[①-⑳]|[(（]?(?:\d{1,3}|[A-Za-zａ-ｚア-ン])[)）]|\d{1,3}[.．](?!\d)"
"""What opens an item of an ordered list."""
_LIST_MARKER = re.compile(rf"\s*(?:[-*+#]+(?=\s)|[・･●○◎■□◆◇▼▽▲△★☆※＊→⇒▶►•]|{ITEM_NUMBER}|\[[ xX]\])\s*")
_INLINE = re.compile(
    r"(?P<opaque>(?<![a-z])(?:https?://|www\.)[!#-'*-;=?-~]+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+|`[^`]+`)"
    # Aozora Bunko's ruby and notes. Ruby follows its word, and a bar may mark where that starts.
    r"|(?P<opens>｜(?=[^｜《]{1,40}《))|(?<![\sぁ-ゖ、。])《[ぁ-ヾ・ 　／＼″]{1,60}》|※?［＃[^［］]*］",
    re.ASCII,
)


@dataclass(slots=True)
class Row:
    """The prose of one line, or of one cell of it.

    Args:
        follows: Nothing but a line end parts it from the row before, so a sentence may run on into it.
        wraps: And that line end is probably there only for lack of room.
        cell: A number that only the rows of one table cell share.
    """

    start: int
    end: int
    markup: list[Markup] = field(default_factory=list)
    follows: bool = False
    wraps: bool = False
    cell: int | None = None
    heading: bool = False

    def shifted(self, by: int) -> Row:
        """Give the same row, `by` characters to the right."""
        markup = [replace(own, start=own.start + by, end=own.end + by) for own in self.markup]
        cell = None if self.cell is None else self.cell + by
        return Row(self.start + by, self.end + by, markup, self.follows, self.wraps, cell, self.heading)


def past_markers(text: str, start: int, end: int) -> int:
    """Skip the bullets and numbers at the start of a row."""
    while marker := _LIST_MARKER.match(text, start, end):
        start = marker.end()
    return start


def inline_markup(text: str, start: int, end: int) -> Iterator[Markup]:
    """Find the addresses, code and ruby in a stretch of one line."""
    for match in _INLINE.finditer(text, start, end):
        yield Markup(*match.span(), OPAQUE if match["opaque"] else "", opens=bool(match["opens"]))
