"""Tell what each file of a source holds."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from pathlib import PurePosixPath

from zp_hf.files.sources import SourceFile


class Content(Enum):
    """The kinds of corpus file."""

    PASSAGES = auto()
    """Trees or Documents."""
    KNP = auto()
    """Documents in KNP format, or a list of the IDs of a split."""
    TRANSCRIPTIONS = auto()
    """Who says what in the dialogues of J-CRe3."""
    QUESTIONS = auto()
    OTHER = auto()


_BY_SUFFIX = dict.fromkeys((".psd", ".jsonl", ".ndjson"), Content.PASSAGES) | dict.fromkeys(
    (".knp", ".id"), Content.KNP
)


def may_be_corpus_file(path: PurePosixPath) -> bool:
    """Whether a file of a folder or an archive is worth reading."""
    return path.suffix.lower() in (*_BY_SUFFIX, ".json", ".txt", "")


def holds_documents(file: SourceFile) -> bool:
    """Whether a file of passages has JSON lines, and not trees."""
    return file.path.suffix.lower() in (".jsonl", ".ndjson", ".json") or _start(file).startswith(b'{"')


def by_content(files: Iterable[SourceFile]) -> defaultdict[Content, list[SourceFile]]:
    """Sort files by their suffix, or else by their text. JSON with no questions is metadata only beside other data."""
    groups = defaultdict[Content, list[SourceFile]](list)
    for file in files:
        groups[_BY_SUFFIX.get(file.path.suffix.lower()) or _sniffed(file)].append(file)
    if not (groups[Content.PASSAGES] or groups[Content.KNP]):
        groups[Content.QUESTIONS] += (file for file in groups[Content.OTHER] if file.path.suffix.lower() == ".json")
        groups[Content.OTHER] = [file for file in groups[Content.OTHER] if file.path.suffix.lower() != ".json"]
    return groups


def _sniffed(file: SourceFile) -> Content:
    data, start = file.data.replace(b"\0", b""), _start(file)
    if file.path.stem.upper() == "README" or start.startswith(b"#!"):
        return Content.OTHER
    if file.path.parent.parent.name == "transcriptions" and b"\t" in start:
        return Content.TRANSCRIPTIONS
    if start.startswith(b"{") and b'"paragraphs"' in data:
        return Content.QUESTIONS
    if start.startswith((b"{", b"[")):
        return Content.PASSAGES if b'"predicates"' in data and b'"sentences"' in data else Content.OTHER
    if start.startswith(b"# S-ID:"):
        return Content.KNP
    return Content.PASSAGES if b"(ID " in data or b"(IP-" in data else Content.OTHER


def _start(file: SourceFile) -> bytes:
    """Give the first ASCII characters, in UTF-16 too."""
    return file.data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
