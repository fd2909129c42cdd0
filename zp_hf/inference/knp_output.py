"""Write Documents in KNP format, which rhoknp reads and cohesion-tools scores."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from zp_hf.annotation import index_at
from zp_hf.corpora.knp import EXOPHORS
from zp_hf.corpora.knp_files import KnpSource
from zp_hf.document import Document
from zp_hf.japanese.segmentation import JumanWord, tag_words
from zp_hf.spans import Phrase

KNP_FIELD = "knp"
"""The field of `Document.extra` that holds the KNP text that a Document was read from."""

RELATION = re.compile(r'<rel type=".*?"/>')
_REFERENTS = {name: referent.value for referent, name in EXOPHORS.items()}
_DEPENDENT = {"助詞", "助動詞", "判定詞", "接尾辞", "特殊"}


class _Frame(NamedTuple):
    """KNP lines, and for each base phrase its place in the text and the attributes that point at it."""

    lines: list[str]
    phrases: list[Phrase]
    targets: list[str]


def as_knp(documents: Iterable[Document]) -> Iterator[str]:
    """Yield each document's KNP text. One that was read from KNP keeps all but its relations."""
    for number, document in enumerate(documents, 1):
        frame = _given(document) if KNP_FIELD in document.extra else _made(document, f"d{number}")
        tags, written = _relations(document, frame), []
        numbers = iter(range(len(frame.phrases)))
        for line in frame.lines:
            if match := re.fullmatch(r"(\+ -?\d+[DPAI]) ?(.*)", line):
                line = f"{match[1]} {''.join(tags[next(numbers)].values())}{RELATION.sub('', match[2])}".rstrip()
            written.append(f"{line}\n")
        yield "".join(written)


def _relations(document: Document, frame: _Frame) -> dict[int, dict[str, str]]:
    """Give the tags of each base phrase, by their type. A span stands for the phrase of its last character."""
    tags: dict[int, dict[str, str]] = defaultdict(dict)

    def add(offset: int, type_: str, end: int | None, exophor: str | None) -> None:
        own, other = index_at(frame.phrases, offset), None if end is None else index_at(frame.phrases, end - 1)
        target = f'target="{_REFERENTS.get(exophor or "", exophor)}"' if other is None else frame.targets[other]
        if own != other:
            tags[own].setdefault(type_, f'<rel type="{type_}" {target}/>')

    heads = [(p.start, p.arguments) for p in document.predicates] + [
        (n.end - 1, n.arguments) for n in document.nouns or ()
    ]
    for offset, arguments in heads:
        for argument in arguments or ():
            add(offset, argument.case, argument.end, argument.exophor)
    for entity in document.entities or ():
        for before, mention in zip([None, *entity.mentions], entity.mentions, strict=False):
            if before or entity.exophor:
                add(mention.end - 1, "=", before.end if before else None, entity.exophor)
    return tags


def _given(document: Document) -> _Frame:
    text = KnpSource(str(document.id), str(document.id), document.extra[KNP_FIELD]).parse()
    targets = [_target(own.head.text, own.sentence.sid, own.index) for own in text.parsed.base_phrases]
    return _Frame(document.extra[KNP_FIELD].split("\n"), text.document().phrases or [], targets)


def _made(document: Document, name: str) -> _Frame:
    """Each content word opens a base phrase, which its particles and endings join. No dependencies are stated."""
    frame = _Frame([], [], [])
    for number, sentence in enumerate(document.sentences, 1):
        groups: list[list[JumanWord]] = []
        for word in tag_words(document.text_of(sentence)):
            if not groups or _opens_phrase(groups[-1], word):
                groups.append([])
            groups[-1].append(word)
        frame.lines.extend([f"# S-ID:{name}-{number}"] * bool(groups))
        for index, words in enumerate(groups):
            is_compound = index and words[0].pos == "名詞" == groups[index - 1][-1].pos
            frame.lines.extend([*["* -1D"] * (not is_compound), "+ -1D", *map(_line, words)])
            frame.phrases.append(Phrase(sentence.start + words[0].start, sentence.start + words[-1].end))
            head = next((word for word in words if word.pos not in (*_DEPENDENT, "接頭辞")), words[0])
            frame.targets.append(_target(head.text, f"{name}-{number}", index))
        frame.lines.extend(["EOS"] * bool(groups))
    return frame


def _opens_phrase(before: list[JumanWord], word: JumanWord) -> bool:
    is_light = word.lemma in ("する", "できる") and before[-1].subpos == "サ変名詞"
    has_content = any(own.pos != "接頭辞" and own.subpos != "括弧始" for own in before)
    return has_content and not is_light and (word.pos not in _DEPENDENT or word.subpos == "括弧始")


def _line(word: JumanWord) -> str:
    return f"{word.text} {word.reading} {word.lemma} {word.pos} 0 {word.subpos} 0 {word.kind} 0 {word.form} 0 NIL"


def _target(text: str, sentence: str, index: int) -> str:
    return f'target="{text.replace(chr(34), "＂")}" sid="{sentence}" id="{index}"'
