"""What a user asks to have analysed, as a Document."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.inference.conversations import is_conversation, read_conversation

Spans = Sequence[tuple[int, int]]

MAX_TEXT_LENGTH = 20_000_000


class Request(NamedTuple):
    """A text, conversation or Document, with its predicates' offsets if they are given, and fields to carry along."""

    text: Any
    id: Any = None
    predicates: Spans | None = None
    extra: Mapping[str, Any] = {}
    markup: str = "plain"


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
        kept: dict[str, Any] = {"turns": source.turns, "markup": source.markup, "extra": source.extra}
        (document := Document(source.id, source.text, source.sentences, **kept)).check()
        return document
    document = read_conversation(source) if is_conversation(source) else Document(None, source)
    check_text(document.text)
    return document
