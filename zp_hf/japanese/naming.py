"""Choose the words that name an argument where it is written back."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from zp_hf.annotation import Annotation
from zp_hf.japanese.voices import Person, Voices
from zp_hf.japanese.wording import Wording
from zp_hf.schema import Exophor
from zp_hf.spans import Argument, Mention

SELF_NAMES: dict[str, tuple[str, str]] = {
    Exophor.AUTHOR: ("私", "私|わたし|わたくし|あたし|僕|ぼく|俺|おれ|我々|われわれ|弊社|当社|当店|筆者"),
    Exophor.READER: ("あなた", "あなた|貴方|君|きみ|お前|皆さん|みなさん|皆様|お客様|御社|貴社"),
}
"""The usual word for the author and the reader, and those that a text may use instead."""
_CHOICES = "|".join(f"(?P<{exophor}>{words})" for exophor, (_, words) in SELF_NAMES.items())
_SPEAKERS_WORD = re.compile(_CHOICES)
_SELF_NAME = re.compile(f"(?<![一-鿿ァ-ヶ])(?:{_CHOICES})(?:たち|達|ども|ら)?(?=[はがもをにの])")

_EMPTY_WORD = re.compile("[こそあど](?:れ|こ|ちら|っち)|あそこ|何|なに|誰|こと|もの|事|物|の|ん|方|ため|ところ")
_FURTHEST = 20  # mentions, through which a name is looked for


class Names:
    """`given` names the whole text's author and reader. Otherwise each voice keeps its own first word for each."""

    def __init__(self, document: Annotation, wording: Wording, given: Mapping[Exophor, str | None]) -> None:
        self._document, self._voices, self._wording = document, Voices(document), wording
        self._places: dict[int | None, tuple[list[Mention], int]] = {
            mention.end: (entity.mentions, index)
            for entity in document.entities or ()
            for index, mention in enumerate(entity.mentions)
            if entity.exophor not in SELF_NAMES
        }
        self._given: dict[Person | None, str | None] = {self._voices.own(e): name for e, name in given.items()}
        self._own: dict[tuple[Person | None, str | None], str] = {}
        for sentence in document.sentences:
            for word in _SELF_NAME.finditer(document.text, sentence.start, sentence.end):
                self._own.setdefault((self._voice(word.start()), word.lastgroup), word[0])

    def preferred(self, argument: Argument) -> Argument:
        """Point an argument at the last mention of its entity, up to its own, that is no pronoun."""
        mentions, index = self._places.get(argument.end, ([], 0))
        for mention in reversed(mentions[max(0, index - _FURTHEST) : index + 1]):
            if not any(word.pos == "代名詞" for word in self._wording.within(mention)):
                if mention.end == argument.end:
                    break
                return replace(argument, start=mention.start, end=mention.end, text=self._document.text_of(mention))
        return argument

    def of(self, argument: Argument, offset: int) -> str | None:
        """Name an argument at a character, or give None if its words are no noun phrase, or mean someone else there."""
        if argument.exophor:
            given = self._given.get(self._voices.person(argument.exophor, offset))
            name = given or self._own.get((self._voice(offset), argument.exophor), SELF_NAMES[argument.exophor][0])
        else:
            name = (argument.span and self._wording.noun_phrase(argument.span)) or ""
            is_anothers = _SPEAKERS_WORD.match(name) and self._voice((argument.end or 0) - 1) != self._voice(offset)
            if is_anothers or _EMPTY_WORD.fullmatch(name):
                return None
        return name if name.strip() else None

    def _voice(self, offset: int) -> Person | None:
        return self._voices.person(Exophor.AUTHOR, offset)
