"""The Document, which gold data and predictions both are, and its JSON form."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from zp_hf import stored
from zp_hf.annotation import Annotation
from zp_hf.checks import check_layers
from zp_hf.errors import ZpError
from zp_hf.japanese.events import find_events
from zp_hf.japanese.restoration import Insertion, find_insertions, insert, restored_turns
from zp_hf.schema import Exophor

_FIELDS = {"version", *Annotation.__struct_fields__} - {"extra"}


class Document(Annotation, frozen=True):
    """A text with its sentences, its predicates and what they leave out."""

    def restore(
        self, threshold: float | None = None, author: str | None = None, reader: str | None = None, people: bool = True
    ) -> str:
        """Give the text with what it leaves out written back. It only inserts.

        Args:
            threshold: The least score of what is written. Without one, the model's calibration decides.
            author: What to call the author, instead of the text's own word or 私.
            reader: What to call the reader, instead of the text's own word or あなた.
            people: False leaves the author and the reader unsaid, as suits a search.
        """
        return insert(self.text, self.insertions(threshold, author, reader, people))

    def restore_turns(
        self, threshold: float | None = None, author: str | None = None, reader: str | None = None, people: bool = True
    ) -> list[dict[str, str]]:
        """Give a conversation's messages again, each restored to stand alone. The options are `restore`'s."""
        if self.turns is None:
            raise ZpError("this document has no turns. Analyse a list of messages, or call restore().")
        return restored_turns(self, self.insertions(threshold, author, reader, people))

    def insertions(
        self, threshold: float | None = None, author: str | None = None, reader: str | None = None, people: bool = True
    ) -> list[Insertion]:
        """List what `restore` inserts. Each has its `text`, and its `offset` into the unchanged text."""
        return find_insertions(self, threshold, {Exophor.AUTHOR: author, Exophor.READER: reader}, people)

    def events(self) -> list[dict[str, Any]]:
        """Give a flat row for each verb: its dictionary form, negation and voice, and what fills each of its cases."""
        return list(find_events(self))

    def to_dict(self) -> dict[str, Any]:
        """Give the JSON form. The fields that only gold data has stand in it only where they are set."""
        extra = {}
        for name, value in self.extra.items():
            while _taken_for(name) or name in extra:
                name = f"input_{name}"
            extra[name] = value
        return {"version": stored.DOCUMENT.version} | msgspec.to_builtins(replace(self, extra={})) | extra

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read the JSON form of any version, and check it."""
        if not isinstance(data, Mapping):
            raise ZpError(f"a Document is a JSON object, not a {type(data).__name__}. Give what to_dict() does.")
        try:
            fields = stored.upgrade_document(data)
            extra = {name: fields.pop(name) for name in list(fields) if name not in _FIELDS}
            for name in extra:
                if meant := _taken_for(name):
                    raise ZpError(f"there is no field {name!r}. Write {meant!r}, or give it a name that is less alike.")
            for name in {"sentences", "predicates"} - set(fields):
                raise ZpError(f"the field {name!r} is missing. Add it.")
            document = replace(msgspec.convert({"id": None} | fields, cls), extra=extra)
            document.check()
        except (msgspec.ValidationError, ZpError) as error:
            remedy = "" if isinstance(error, ZpError) else ". Correct the field."
            raise ZpError(f"document {data.get('id')!r}: {error}{remedy}") from None
        return document

    def check(self) -> None:
        """Raise `ZpError` unless each span lies in the text and spells its `text`, and each predicate in a sentence."""
        check_layers(self)


@lru_cache(maxsize=1024)
def _taken_for(name: str) -> str | None:
    """Name the field of a Document that this name is, or misspells so that gold data would teach something else."""
    alike = get_close_matches(str(name).lower(), ("partial", "known_exophors"), cutoff=0.8)
    return name if name in _FIELDS else next((own for own in alike if not str(name).startswith("input_")), None)
