"""Split Japanese text into sentences."""

import re

from zp_hf.spans import Sentence

_MARK = re.compile(
    r"(?P<open>[「『（(【])|(?P<close>[」』）)】])|(?P<line>[\r\n]+)"
    # A half-width ? or ! inside a word or URL is no stop, nor is a full-width period inside a number.
    r"|(?P<stop>(?:[。｡？！]|．(?![0-9０-９])|[?!](?![!-~]))[。｡．？！?!]*)"
)


def split_sentences(text: str) -> list[Sentence]:
    """Split at line ends, and after stops that are outside brackets. Spaces around a sentence belong to none."""
    ends: list[int] = []
    opened: list[int] = []  # for each open bracket, how many ends came before it
    for mark in _MARK.finditer(text):
        if mark.lastgroup == "open":
            opened.append(len(ends))
        elif mark.lastgroup == "close":
            if opened:  # only now is it known that the stops since were inside a pair
                del ends[opened.pop() :]
        else:
            ends.append(mark.end())
            if mark.lastgroup == "line":
                opened.clear()
    sentences = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        if words := text[start:end].strip():
            first = text.index(words[0], start)
            sentences.append(Sentence(first, first + len(words)))
    return sentences
