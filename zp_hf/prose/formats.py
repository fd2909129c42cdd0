"""Choose the reader of a kind of markup. Only that one's parser is imported."""

import re
from collections.abc import Iterable
from importlib import import_module

from zp_hf.errors import ZpError
from zp_hf.prose.rows import Row

MARKUPS = {"plain": "plain_rows", "markdown": "markdown_rows", "subtitles": "subtitle_rows"}
MARKUP_SUFFIXES = {".md": "markdown", ".markdown": "markdown", ".srt": "subtitles", ".vtt": "subtitles"}


def find_rows(text: str, markup: str) -> Iterable[Row]:
    """Give the rows of a text's prose, in order."""
    if markup not in MARKUPS:
        raise ZpError(f"there is no markup {markup!r}. Give {', '.join(MARKUPS)}.")
    return getattr(import_module(f"zp_hf.prose.{markup}"), MARKUPS[markup])(re.sub("\r(?!\n)", "\n", text))
