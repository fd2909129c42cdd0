"""What `POST /analyze` takes and gives."""

from math import exp
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.inference.asking import as_document
from zp_hf.inference.page import as_fragment
from zp_hf.japanese.restoration import KINDS, THRESHOLD, insert, restored_turns

_Name = Annotated[str, Meta(min_length=1, max_length=100)]
_Part = Literal["document", "restored", "events", "html"]


class Asked(Struct, forbid_unknown_fields=True):
    """A `text`, or chat `messages` that each have a `role` and a `content`.

    `include` names the parts of the answer. `threshold`, `author`, `reader` and `people` are the options of
    `Document.restore`. `caution` is added to the log odds of the model's own thresholds: above 0 it restores less.
    """

    text: str | None = None
    messages: list[dict[str, Any]] | None = None
    markup: Literal["plain", "markdown", "subtitles"] = "plain"
    include: tuple[_Part, ...] = ("document", "restored", "events")
    threshold: Annotated[float, Meta(ge=0, le=1)] | None = None
    caution: Annotated[float, Meta(ge=-10, le=10)] = 0
    author: _Name | None = None
    reader: _Name | None = None
    people: bool = True

    def document(self) -> Document:
        """Give the text to analyse."""
        if (self.text is None) == (self.messages is None):
            raise ZpError("a request has either `text` or `messages`. Give one of them.")
        if self.caution and self.threshold is not None:
            raise ZpError("`caution` moves the model's own thresholds, which `threshold` replaces. Give one of them.")
        return as_document({"messages": self.messages} if self.text is None else self.text)


class Inserted(Struct):
    """Words that go before the character at `offset` of the unchanged text. Offsets count Unicode code points."""

    offset: int
    text: str
    kind: str


class Analysis(Struct, omit_defaults=True):
    """The parts that were asked for. `restored` comes with its `insertions`, and for a conversation its `messages`."""

    document: dict[str, Any] | None = None
    restored: str | None = None
    insertions: list[Inserted] | None = None
    messages: list[dict[str, str]] | None = None
    events: list[dict[str, Any]] | None = None
    html: str | None = None


class Failure(Struct):
    """The cause, and what to do about it."""

    error: str


def answer(asked: Asked, document: Document) -> Analysis:
    parts = Analysis(document.to_dict() if "document" in asked.include else None)
    if "restored" in asked.include:
        found = _with_caution(document, asked.caution).insertions(
            asked.threshold, asked.author, asked.reader, asked.people
        )
        parts.restored = insert(document.text, found)
        parts.insertions = [Inserted(own.offset, own.text, own.kind) for own in found]
        parts.messages = None if document.turns is None else restored_turns(document, found)
    parts.events = document.events() if "events" in asked.include else None
    parts.html = as_fragment(document) if "html" in asked.include else None
    return parts


def _with_caution(document: Document, caution: float) -> Document:
    least, factor = dict.fromkeys(KINDS, THRESHOLD) | (document.thresholds or {}), exp(caution)
    moved = {kind: own * factor / (own * factor + 1 - own) for kind, own in least.items()}
    return replace(document, thresholds=moved) if caution else document


def schemas() -> dict[str, Any]:
    """Describe the request, the answer and a Document for OpenAPI."""
    (*_, document), found = msgspec.json.schema_components(
        (Asked, Analysis, Failure, Document), ref_template="#/components/schemas/{name}"
    )
    found["Analysis"]["properties"]["document"] = document
    found["Document"]["properties"]["version"] = {"type": "integer"}
    del found["Document"]["properties"]["extra"]
    return found
