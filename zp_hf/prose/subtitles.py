"""The rows of SRT and WebVTT captions, without numbers, times, tags and speakers' labels."""

import html
import re
from collections.abc import Iterator
from itertools import islice

import webvtt

from zp_hf.errors import ZpError
from zp_hf.prose.rows import LINE, Row, inline_markup
from zp_hf.spans import Markup

_TAG = r"<(?:r[tp])>[^<]*</r[tp]>|</?[A-Za-z0-9][^<>]*>|\{\\[^{}]*\}"
_MARKUP = re.compile(rf"{_TAG}|(?P<entity>&#?\w{{1,10}};)|[→➡⇒]$")
_LABEL = re.compile(rf"(?:{_TAG}|\s)*(?:[-－‐]\s*)?(?:[（(［\[【][^()（）［］\[\]【】]{{1,20}}[）)］\]】]\s*)?")
_NEW_SPEAKER = re.compile(r"<v[ .]|[-－‐（(［\[【]")


def subtitle_rows(text: str) -> Iterator[Row]:
    """A caption's rows wrap, and a sentence may run on into the next caption, unless another speaker opens it."""
    if not (body := text.removeprefix("\ufeff")).strip():
        return
    try:
        captions = webvtt.from_string(body, format="vtt" if body.startswith("WEBVTT") else "srt")
    except webvtt.errors.WebVTTError as error:
        raise ZpError(f"these are no SRT or WebVTT subtitles ({error}). Read them with the markup plain.") from None
    for issue in captions.parse_issues:
        raise ZpError(f"line {issue.line}: this caption cannot be read ({issue.message}). Correct it.")
    lines = LINE.finditer(text)
    for caption in captions.captions:
        next(line for line in lines if "-->" in line[0])
        for number, line in enumerate(islice(lines, len(caption.lines))):
            label = next(_LABEL.finditer(text, *line.span()))
            start = label.end()
            if (ruby := text.find("<ruby>", line.start(), start)) >= 0:
                start = ruby
            markup = list(_markup(text, start, line.end()))
            yield Row(start, line.end(), markup, follows=not _NEW_SPEAKER.search(label[0]), wraps=bool(number))


def _markup(text: str, start: int, end: int) -> Iterator[Markup]:
    for match in _MARKUP.finditer(text, start, end):
        yield from inline_markup(text, start, match.start())
        yield Markup(*match.span(), html.unescape(match["entity"] or ""), opens=match[0] == "<ruby>")
        start = match.end()
    yield from inline_markup(text, start, end)
