"""Choose the words that name an argument where it is written back."""

import re
from collections.abc import Mapping

from zp_hf.annotation import Annotation
from zp_hf.japanese.voices import Person, Voices
from zp_hf.schema import Exophor
from zp_hf.spans import Argument

SELF_NAMES: dict[str, tuple[str, str]] = {
    Exophor.AUTHOR: ("私", "私|わたし|わたくし|あたし|僕|ぼく|俺|おれ|我々|われわれ|弊社|当社|当店|筆者"),
    Exophor.READER: ("あなた", "あなた|貴方|君|きみ|お前|皆さん|みなさん|皆様|お客様|御社|貴社"),
}
"""The usual word for the author and the reader, and those that a text may use instead."""
_CHOICES = "|".join(f"(?P<{exophor}>{words})" for exophor, (_, words) in SELF_NAMES.items())
_SPEAKERS_WORD = re.compile(_CHOICES)
_SELF_NAME = re.compile(f"(?<![一-鿿ァ-ヶ])(?:{_CHOICES})(?:たち|達|ども|ら)?(?=[はがもをにの])")


class Names:
    """`given` names the whole text's author and reader. Otherwise each voice keeps its own first word for each."""

    def __init__(self, document: Annotation, given: Mapping[Exophor, str | None]) -> None:
        self._voices = Voices(document)
        self._given: dict[Person | None, str | None] = {self._voices.own(e): name for e, name in given.items()}
        self._own: dict[tuple[Person | None, str | None], str] = {}
        for sentence in document.sentences:
            for word in _SELF_NAME.finditer(document.text, sentence.start, sentence.end):
                self._own.setdefault((self._voice(word.start()), word.lastgroup), word[0])

    def of(self, argument: Argument, offset: int) -> str | None:
        """Name an argument at a character, or give None if its words would mean someone else there."""
        if argument.exophor:
            given = self._given.get(self._voices.person(argument.exophor, offset))
            name = given or self._own.get((self._voice(offset), argument.exophor), SELF_NAMES[argument.exophor][0])
        else:
            name = argument.text or ""
            if _SPEAKERS_WORD.match(name) and self._voice((argument.end or 0) - 1) != self._voice(offset):
                return None
        return name if name.strip() else None

    def _voice(self, offset: int) -> Person | None:
        return self._voices.person(Exophor.AUTHOR, offset)
