"""Arguments, nouns and entities as the fields of a line in a prediction file: offsets and labels, without text."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from zp_hf.document import Document
from zp_hf.schema import BRIDGING, Labels
from zp_hf.spans import Argument, Entity, Mention, Noun

LAYERS = {"nouns": "[start, end, [argument, …]]", "entities": "[exophor, [[start, end], …]]"}
"""The layers that have one line for each document, and the shape of each field."""
_Argument = tuple[str, bool, int | None, int | None, str | None]


def argument_fields(arguments: Sequence[Argument] | None) -> list[_Argument]:
    """Give a field for each argument."""
    return [(a.case, a.omitted, a.start, a.end, a.exophor) for a in arguments or ()]


def read_arguments(fields: Any) -> list[Argument]:
    """Undo `argument_fields`."""
    listed = msgspec.convert(fields, list[_Argument])
    return [Argument(case, omitted, start, end, None, exophor) for case, omitted, start, end, exophor in listed]


def layer_fields(document: Document, name: str) -> list[Any]:
    """Give a field for each noun, or for each entity."""
    if name == "nouns":
        return [[noun.start, noun.end, argument_fields(noun.arguments)] for noun in document.nouns or ()]
    return [[own.exophor, [[m.start, m.end] for m in own.mentions]] for own in document.entities or ()]


def with_layer_fields(document: Document, name: str, fields: Any, labels: Labels) -> Document:
    """Undo `layer_fields`."""
    if name == "nouns":
        listed, cases = msgspec.convert(fields, list[tuple[int, int, Any]]), [*labels.cases, BRIDGING]
        nouns = [Noun(start, end, document.text[start:end], read_arguments(own), cases) for start, end, own in listed]
        return replace(document, nouns=nouns)
    entities = msgspec.convert(fields, list[tuple[str | None, list[tuple[int, int]]]])
    return replace(document, entities=[Entity([Mention(*span) for span in own], who) for who, own in entities])
