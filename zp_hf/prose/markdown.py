"""The rows of Markdown, as pulldown-cmark parses it."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyromark

from zp_hf.prose.rows import Row, inline_markup, past_markers
from zp_hf.spans import OPAQUE, Markup

_EXTENSIONS = (
    *("TABLES", "FOOTNOTES", "STRIKETHROUGH", "TASKLISTS", "HEADING_ATTRIBUTES", "MATH", "GFM"),
    *("YAML_STYLE_METADATA_BLOCKS", "PLUSES_DELIMITED_METADATA_BLOCKS"),
)
_OPTIONS = pyromark.Options(sum(pyromark.Options[f"ENABLE_{name}"] for name in _EXTENSIONS))
_NO_PROSE = {"CodeBlock", "HtmlBlock", "MetadataBlock"}
_OPAQUE = {"Code", "InlineMath", "DisplayMath", "Image"}
_INLINE = {"Text", "Emphasis", "Strong", "Strikethrough", "Link", "InlineHtml", "FootnoteReference", *_OPAQUE}
_ADDRESSED = ("Inline", "Reference")
_RAW_ELEMENT = re.compile(r"<(code|kbd|samp|script|style|rt|rp)\b", re.IGNORECASE)
_BREAK = re.compile(r"<br\b", re.IGNORECASE)


def markdown_rows(text: str) -> list[Row]:
    """Within a row, all that is no text to the parser is markup."""
    rows: list[Row] = []
    row, follows, skipped_to = None, False, 0
    block: dict[str, Any] = {}
    for edge, name, value, start, end in _events(text):
        if start < skipped_to:
            continue
        if name not in _INLINE or (name == "InlineHtml" and _BREAK.match(value)):
            row, follows = None, name == "SoftBreak"
            skipped_to = end if name in _NO_PROSE else skipped_to
            if name in ("TableCell", "Heading"):
                block = {} if edge == "End" else {"cell": start} if name == "TableCell" else {"heading": True}
            continue
        if row is None:
            first = end if edge == "End" else start
            rows.append(row := Row(first, first, follows=follows, **block))
        # A link with no address of its own is found by its words, so they may not change.
        is_opaque = name in _OPAQUE or (name == "Link" and edge == "Start" and value["link_type"] not in _ADDRESSED)
        if name == "InlineHtml" and (tag := _RAW_ELEMENT.match(value)):
            closing = re.compile(rf"(?=<{tag[1]}\b|[\r\n]|\Z)|</{tag[1]}>", re.IGNORECASE)
            end, is_opaque = next(closing.finditer(text, end)).end(), tag[1].lower() not in ("rt", "rp")
            skipped_to = end
        if edge == "Start" and not is_opaque:
            _add(row, start, start + (name == "Link"), opens=True)
        elif name == "Text" and text[start:end] == value:
            _add(row, start, start)
            row.markup += inline_markup(text, start, end)
            row.end = end
        else:
            reads = OPAQUE if is_opaque else value if name == "Text" else ""
            _add(row, row.end if edge == "End" else start, end, reads, name == "InlineHtml" and "</" not in value)
            skipped_to = end if is_opaque else skipped_to
    for own in rows:
        own.start = past_markers(text, own.start, own.markup[0].start if own.markup else own.end)
    return rows


def _add(row: Row, start: int, end: int, reads: str = "", opens: bool = False) -> None:
    """Lengthen a row by some markup, and by the marks before it."""
    row.markup += [Markup(row.end, start)] * (row.end < start)
    row.markup += [Markup(max(start, row.end), end, reads, opens)] * (max(start, row.end) < end)
    row.end = max(row.end, end)


def _events(text: str) -> Iterator[tuple[str | None, str, Any, int, int]]:
    """Yield whether each event is a `Start` or an `End`, its name, its value, and its offsets in characters."""
    data = text.encode(errors="replace").replace(b"\0", b" ")
    # The parser would not know a heading after a byte order mark.
    skipped = 3 * text.startswith("\ufeff")
    offsets = np.concatenate([[0], np.cumsum(np.frombuffer(data, np.uint8) & 0xC0 != 0x80, dtype=np.int32)])[skipped:]
    for event, place in pyromark.events_with_range(data[skipped:].decode(), options=_OPTIONS):
        edge, (name, value) = None, _named(event)
        if name in ("Start", "End"):
            edge, (name, value) = name, _named(value)
        yield edge, name, value, int(offsets[place["start"]]), int(offsets[place["end"]])


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
