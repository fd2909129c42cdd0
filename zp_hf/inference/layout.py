"""Find a text's markup, turns and sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as replace_row

from msgspec.structs import replace

from zp_hf.annotation import index_at
from zp_hf.document import Document
from zp_hf.japanese.model_text import ModelText
from zp_hf.japanese.sentences import runs_on, split_sentences
from zp_hf.japanese.transcripts import find_turns
from zp_hf.prose.formats import find_rows
from zp_hf.prose.rows import LINE, Row
from zp_hf.prose.stripping import Stripped
from zp_hf.spans import Markup, Sentence, Span

_LABEL_MARKS = 4  # the brackets, colons and spaces around a speaker's name


def laid_out(document: Document, markup: str = "plain") -> tuple[Document, ModelText]:
    """Give a document its sentences, unless it has them. None holds a speaker's label, or reaches past a turn."""
    if document.sentences:
        return document, ModelText(document.text, document.markup or ())
    text, turns = document.text, document.turns
    rows = [row.shifted(start) for start, end in _parts(document) for row in find_rows(text[start:end], markup)]
    if turns is None and (labelled := find_turns(_visible(text, rows))):
        turns = [turn for _, turn in labelled if turn.start < turn.end]
        rows = list(_clipped(rows, [Span(0, labelled[0][0]), *turns]))
    paragraphs = _joined(text, rows)
    document = replace(document, turns=turns, markup=[own for row in paragraphs for own in row.markup] or None)
    reading = ModelText(text, document.markup or ())
    return replace(document, sentences=[own for row in paragraphs for own in _sentences(row, reading)]), reading


def _sentences(row: Row, reading: ModelText) -> Iterator[Sentence]:
    start, end = reading.within(row.start, row.end)
    for own in split_sentences(reading.text[start:end]):
        first, last = reading.back(start + own.start, start + own.end, Sentence)
        yield from [Sentence(first, last, cell=row.cell, heading=row.heading)] * (first < last)


def _parts(document: Document) -> list[tuple[int, int]]:
    """Give the turns, and what lies between them unless that is a label."""
    parts, end = [], 0
    for turn in document.turns or ():
        gap = document.text[end : turn.start].strip()
        is_label = turn.speaker in gap and len(gap) <= len(turn.speaker) + _LABEL_MARKS
        parts += [(end, turn.start)] * bool(gap and not is_label) + [(turn.start, end := turn.end)]
    return [*parts, (end, len(document.text))]


def _visible(text: str, rows: Sequence[Row]) -> str:
    """Blank out the markup, and the lines that hold no running prose, so that no label is found there."""
    blanks = [own for row in rows for own in row.markup]
    running = [Span(row.start, row.end) for row in rows if row.cell is None]
    for line in LINE.finditer(text):
        index = index_at(running, line.end() - 1)
        if line[0].strip(" \t　>＞") and (index < 0 or running[index].start < line.start()):
            blanks.append(Markup(*line.span()))
    parts, end = [], 0
    for blank in sorted(blanks, key=lambda own: (own.start, -own.end)):
        if blank.start >= end:
            parts += [text[end : blank.start], blank.reads[:1].ljust((end := blank.end) - blank.start)]
    return "".join([*parts, text[end:]])


def _clipped(rows: Sequence[Row], parts: Sequence[Span]) -> Iterator[Row]:
    """Keep of each row what lies in the part where it ends. A label only ever opens a line."""
    before = None
    for row in rows:
        part = parts[max(0, index_at(parts, row.end - 1))]
        if (start := max(row.start, part.start)) < part.end or row.cell is not None:
            markup = [own for own in row.markup if own.end > start or own.opens]
            yield replace_row(row, start=start, markup=markup, follows=row.follows and part is before)
            before = part


def _joined(text: str, rows: Sequence[Row]) -> list[Row]:
    """Join the rows that one sentence runs through. What lies between them becomes markup."""
    paragraphs: list[Row] = []
    before = ""
    for row in rows:
        words = Stripped(text, row.markup, Span(row.start, row.end)).text
        if paragraphs and row.follows and runs_on(before.strip(), words.strip(), row.wraps):
            last, is_latin = paragraphs[-1], (before.strip()[-1] + words.strip()[0]).isascii()
            start = max([last.end - len(before) + len(before.rstrip()), *(own.end for own in last.markup[-1:])])
            end = min([row.start + len(words) - len(words.lstrip()), *(own.start for own in row.markup[:1])])
            last.markup += [Markup(start, end, " " * is_latin)] * (start < end) + row.markup
            last.end = row.end
        else:
            paragraphs.append(row)
        before = words
    return paragraphs
