"""Read unlabelled text as short passages, spelt as a model reads them."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from zp_hf.annotation import index_at
from zp_hf.corpora.cache import built_once
from zp_hf.corpora.catalog import Source, find_source
from zp_hf.corpora.corpus import Corpus
from zp_hf.corpora.squad import passage_of, read_squad
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.files.sources import SourceFile
from zp_hf.inference.asking import Request
from zp_hf.inference.input_files import list_files
from zp_hf.inference.inputs import TextFiles
from zp_hf.inference.texts import as_model_reads
from zp_hf.models.analyzer.lessons import Lesson
from zp_hf.schema import FULL
from zp_hf.spans import Sentence

_SENTENCES = 60  # of a passage, so that little goes with one that is held out
_AOZORA_BODY = re.compile(r"(?:.*?^-{20,}.*?^-{20,}|.*?\n\s*\n)(.*?)^底本：", re.DOTALL | re.MULTILINE)
_USERS = {"origin": "text that the user supplied", "terms": "The terms of that text apply."}


class Texts(NamedTuple):
    """The passages of one source, and what a model that learns from them keeps of it in its config."""

    passages: list[Lesson]
    record: dict[str, str]


def read_texts(place: str, config: str = "default", layout: str | None = None, field: str | None = None) -> Texts:
    """Read a file or folder as `zp-hf analyze` does, or a public source. A labelled corpus gives its training split."""
    if not place.startswith("@") or Path(place).exists():
        names = list_files([place], lambda note: print(note, file=sys.stderr))
        texts = Texts(_passages(TextFiles(names, layout, field, None, None, _refuse)), {"name": "user"} | _USERS)
    elif (source := find_source(place)).name in _READERS:
        texts = Texts(_cached(source, _READERS[source.name]), source.record(config))
    else:
        documents = Corpus.open(place, config, FULL).documents("train")
        texts = Texts([own for document in documents for own in _cut(document)], source.record(config))
    if not texts.passages:
        raise ZpError(f"{place}: it holds no text. Give the teacher something to read.")
    return texts._replace(record=texts.record | {"config": "model-labelled", "split": "train"})


def _refuse(message: str) -> None:
    raise ZpError(message)


def _cached(source: Source, read: Callable[[list[SourceFile]], Iterable[Any]]) -> list[Lesson]:
    def build(folder: Path) -> None:
        (folder / "passages").write_bytes(msgspec.msgpack.encode(_passages(map(Request, read(source.read())))))

    return msgspec.msgpack.decode(
        (built_once("texts", source.digest, build) / "passages").read_bytes(), type=list[Lesson]
    )


def _passages(requests: Iterable[Request]) -> list[Lesson]:
    return [passage for request in requests for passage in _cut(as_model_reads(request))]


def _cut(document: Document) -> Iterator[Lesson]:
    """Deal the sentences evenly to passages, with the turns that they are in, and with no answers."""
    count, turns = -(-len(document.sentences) // _SENTENCES), document.turns or []
    for number in range(count):
        sentences = document.sentences[slice(*(len(document.sentences) * n // count for n in (number, number + 1)))]
        start, end = sentences[0].start, sentences[-1].end
        spoken = turns[max(0, index_at(turns, start)) : index_at(turns, end - 1) + 1]
        whole = Lesson(
            None, "", [Sentence(own.start, own.end, cell=own.cell) for own in sentences], turns=spoken or None
        )
        yield whole.moved(document.text[start:end], _into(start, end))


def _into(start: int, end: int) -> Callable[[int, int, type], tuple[int, int]]:
    return lambda first, last, _: (max(first, start) - start, min(last, end) - start)


def _chats(files: list[SourceFile]) -> Iterator[list[dict[str, str]]]:
    """A name is masked as `<AB>`, and is read as its letters."""
    for file in files:
        said = [(own["interlocutor_id"], own["text"]) for own in json.loads(file.data)["utterances"]]
        yield [{"role": who, "content": re.sub("<([A-Z]+)>", r"\1", words)} for who, words in said if words.strip()]


def _works(files: list[SourceFile]) -> Iterator[str]:
    """The title, the key to the notes and the colophon are no part of a work."""
    for text in (file.data.decode("cp932") for file in files):
        yield body[1] if (body := _AOZORA_BODY.match(text)) else text


def _contexts(files: list[SourceFile]) -> Iterable[str]:
    return dict.fromkeys(map(passage_of, read_squad(files).splits["train"]))


_READERS: dict[str, Callable[[list[SourceFile]], Iterable[Any]]] = {
    "persona-chat": _chats,
    "aozora": _works,
    "jaquad": _contexts,
}
