"""Who the author and the reader are at each place of a text."""

import re
from collections.abc import Sequence

from zp_hf.annotation import Annotation, index_at, span_at
from zp_hf.japanese.transcripts import QUOTED
from zp_hf.schema import Exophor
from zp_hf.spans import Entity, Span, Turn

Person = tuple[str, str | int]
"""`speaker` and a name; or, for someone unnamed, an exophor and the speaker or the quotation that calls them that."""

_QUOTATION = re.compile("「[^「」\r\n]*」|『[^『』\r\n]*』")


class Voices:
    """A turn is spoken to whoever else spoke last, or else speaks next. Text outside the turns has its own two people.

    So has each quotation, unless `quotations` is false, as it is for the corpora, which make no such difference.
    """

    def __init__(self, document: Annotation, quotations: bool = True) -> None:
        self._turns: Sequence[Turn] = document.turns or []
        self._quotations = [Span(*own.span()) for own in _QUOTATION.finditer(document.text)] if quotations else []
        self._addressees: list[str | None] = []
        other = next((turn.speaker for turn in self._turns if turn.speaker != self._turns[0].speaker), None)
        for index, turn in enumerate(self._turns):
            if index and turn.speaker != self._turns[index - 1].speaker:
                other = self._turns[index - 1].speaker
            self._addressees.append(other)

    def speaker(self, offset: int) -> str | None:
        """Name whose turn a character is in."""
        return self._turns[index].speaker if (index := self._index(offset)) is not None else None

    def person(self, exophor: str | None, offset: int) -> Person | None:
        """Say who `author` or `reader` is at a character. Other exophors are no one in particular."""
        if exophor not in (Exophor.AUTHOR, Exophor.READER):
            return None
        if quotation := span_at(self._quotations, offset):
            return str(exophor), quotation.start
        return self._in_turn(exophor, self._index(offset))

    def own(self, exophor: Exophor) -> Person:
        """Say who the whole text's `author` or `reader` is: those of its first turn that is no quoted reply."""
        unquoted = (index for index, turn in enumerate(self._turns) if not turn.speaker.startswith(QUOTED))
        return self._in_turn(exophor, next(unquoted, None))

    def exophor_of(self, entity: Entity, offset: int) -> str | None:
        """An entity states its exophor as of its first mention. Give the one that it is at another character."""
        if (person := self.person(entity.exophor, entity.mentions[0].end - 1 if entity.mentions else 0)) is None:
            return entity.exophor
        return next((own.value for own in (Exophor.AUTHOR, Exophor.READER) if self.person(own, offset) == person), None)

    def _in_turn(self, exophor: str, index: int | None) -> Person:
        if index is None:
            return str(exophor), -1
        name = self._turns[index].speaker if exophor == Exophor.AUTHOR else self._addressees[index]
        return (str(exophor), self._turns[index].speaker) if name is None else ("speaker", name)

    def _index(self, offset: int) -> int | None:
        index = index_at(self._turns, offset)
        return index if index >= 0 and offset < self._turns[index].end else None
