"""The rows of plain text, without quote marks, list markers and fenced code."""

import re
from collections.abc import Iterator

from zp_hf.prose.rows import LINE, Row, inline_markup, past_markers

QUOTE_MARKS = r"[ \t　]*[>＞](?![<＜_＿])(?:[ 　]?[>＞])*"
"""What opens a quoted line. `>_<` is a face."""
_QUOTE_MARKS = re.compile(f"(?:{QUOTE_MARKS})?")
_FENCED = re.compile(r"^[ \t]*```[^`\r\n]*\r?\n.*?(?:^[ \t]*```[ \t]*\r?$|\Z)", re.MULTILINE | re.DOTALL)


def plain_rows(text: str) -> Iterator[Row]:
    """A line follows the one before unless it has a list marker, is indented as a paragraph, or is quoted otherwise."""
    code = [match.span() for match in _FENCED.finditer(text)][::-1]
    depth_before = None
    for line in LINE.finditer(text):
        while code and code[-1][1] <= line.start():
            code.pop()
        marks = next(_QUOTE_MARKS.finditer(text, *line.span()))
        start, depth = past_markers(text, marks.end(), line.end()), sum(map(marks[0].count, ">＞"))
        if (code and code[-1][0] <= line.start()) or not text[start : line.end()].strip():
            depth_before = None
            continue
        follows = depth == depth_before and start == marks.end() and not line[0].startswith("　")
        yield Row(start, line.end(), list(inline_markup(text, start, line.end())), follows)
        depth_before = depth
