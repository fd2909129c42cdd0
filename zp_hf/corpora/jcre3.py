"""Give J-CRe3's dialogues their turns. Its KNP files name no speaker, and its 著者 is the person, whoever speaks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from zp_hf.annotation import span_at
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.files.sources import SourceFile
from zp_hf.spans import Turn

_PERSON = "主人"
_SWAPPED = {"author": "reader", "reader": "author"}
_MARKS = re.compile(r"<H>|\([A-Z] ?|\|[^}>]*[}>]|[{<)。、？！\s]")


def with_turns(documents: Iterable[Document], transcriptions: Sequence[SourceFile]) -> list[Document]:
    """A dialogue's transcriptions lie in a folder of its name. Where there are several, the first serves."""
    files = {file.path.parent.name: file for file in reversed(transcriptions)}
    found = []
    for document in documents:
        if document.id not in files:
            raise ZpError(f"the dialogue {document.id} has no transcription, so its speakers are unknown. Add it.")
        pairs = zip(document.sentences, _speakers(document, files[document.id]), strict=True)
        runs = ((speaker, [sentence for sentence, _ in run]) for speaker, run in groupby(pairs, lambda pair: pair[1]))
        found.append(_relative(replace(document, turns=[Turn(own[0].start, own[-1].end, name) for name, own in runs])))
    return found


def _speakers(document: Document, file: SourceFile) -> list[str]:
    """The spelling differs a little, so the texts are aligned. Words that only one speaker says count for more."""
    records = [line.split("\t") for line in file.text().splitlines() if line.strip()]
    if not records or any(len(cells) < 4 for cells in records):
        raise ZpError(f"{file.place}: this is no transcription. Give the speaker, the times and the words, with tabs.")
    said = [(cells[0], _MARKS.sub("", cells[-1])) for cells in sorted(records, key=lambda cells: cells[2])]
    texts = [_MARKS.sub("", document.text_of(sentence)) for sentence in document.sentences]
    owners = [speaker for speaker, words in said for _ in words]
    numbers = [number for number, text in enumerate(texts) for _ in text]
    votes = [Counter({speaker: len(text) for speaker, words in said if text in words}) for text in texts]
    aligned = SequenceMatcher(None, "".join(texts), "".join(words for _, words in said), autojunk=False)
    for here, there, size in aligned.get_matching_blocks():
        for step in range(size):
            votes[numbers[here + step]][owners[there + step]] += 1
    for own, text in zip(votes, texts, strict=True):  # where the two talked at once, the orders differ
        if 2 * own.total() < len(text) or not own:
            own[max(said, key=lambda utterance: SequenceMatcher(None, text, utterance[1]).ratio())[0]] += len(text)
    return [own.most_common(1)[0][0] for own in votes]


def _relative(document: Document) -> Document:
    """Swap the author and the reader in the robot's turns."""

    def swapped(part: Any, offset: int) -> Any:
        is_persons = getattr(span_at(document.turns or (), offset), "speaker", _PERSON) == _PERSON
        return part if is_persons else replace(part, exophor=_SWAPPED.get(part.exophor, part.exophor))

    def heads(listed: Any) -> Any:
        return [replace(own, arguments=[swapped(a, own.end - 1) for a in own.arguments]) for own in listed]

    entities = [swapped(own, own.mentions[0].end - 1 if own.mentions else 0) for own in document.entities or ()]
    return replace(document, predicates=heads(document.predicates), nouns=heads(document.nouns), entities=entities)
