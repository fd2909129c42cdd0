"""What a user asks to have analysed, as a Document with its sentences and turns."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.inference.conversations import is_conversation, read_conversation
from zp_hf.japanese.sentences import split_sentences
from zp_hf.japanese.spelling import Spelling
from zp_hf.japanese.transcripts import find_turns
from zp_hf.spans import Sentence

Spans = Sequence[tuple[int, int]]

MAX_TEXT_LENGTH = 20_000_000
_LABEL_MARKS = 4  # the brackets, colons and spaces around a speaker's name


class Request(NamedTuple):
    """A text, conversation or Document, with its predicates' offsets if they are given, and fields to carry along."""

    text: Any
    id: Any = None
    predicates: Spans | None = None
    extra: Mapping[str, Any] = {}


def check_text(text: Any) -> None:
    """Refuse what cannot be analysed."""
    if not isinstance(text, str):
        raise ZpError(
            f"a text is a {type(text).__name__}. Pass a string, a list of messages or a Document, or several."
        )
    if len(text) > MAX_TEXT_LENGTH:
        raise ZpError(f"a text has over {MAX_TEXT_LENGTH:,} characters. Split it into documents.")


def as_document(source: Any) -> Document:
    """Read a text, a conversation or a Document, without its answers. Only a Document keeps its sentences."""
    if isinstance(source, Document):
        check_text(source.text)
        document = Document(source.id, source.text, source.sentences, turns=source.turns, extra=source.extra)
        document.check()
        return document
    document = read_conversation(source) if is_conversation(source) else Document(None, source)
    check_text(document.text)
    return document


def with_sentences(document: Document, spelling: Spelling | None) -> Document:
    """Split all of the text but the speakers' labels. No sentence reaches past a turn."""
    text, turns = document.text, document.turns
    parts, end = [], 0
    for turn in turns or ():
        gap = text[end : turn.start].strip()
        is_label = turn.speaker in gap and len(gap) <= len(turn.speaker) + _LABEL_MARKS
        parts += [(end, turn.start)] * (not is_label) + [(turn.start, end := turn.end)]
    parts.append((end, len(text)))
    if turns is None and (labelled := find_turns(text)):
        turns = [turn for _, turn in labelled if turn.start < turn.end]
        parts = [(0, labelled[0][0]), *((turn.start, turn.end) for turn in turns)]
    spelt, sentences = spelling.text if spelling else text, list[Sentence]()
    for start, end in (spelling.within(*part) for part in parts) if spelling else parts:
        sentences += (Sentence(start + own.start, start + own.end) for own in split_sentences(spelt[start:end]))
    found = Document(None, spelt, sentences)
    return replace(document, sentences=(found.moved(text, spelling.back) if spelling else found).sentences, turns=turns)
