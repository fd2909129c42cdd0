"""Read the texts that `zp-hf analyze` is given: files, folders or standard input, a line at a time where it can."""

import codecs
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from zp_hf.corpora.sources import encoding_of, visible_files
from zp_hf.errors import ZpError
from zp_hf.inference.texts import MAX_TEXT_LENGTH, Request, check_text
from zp_hf.jsonl import parse_json

STANDARD_INPUT = "-"
_SUFFIXES = {".txt": "text", ".text": "text", ".md": "text", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_HEAD_BYTES = 2**20  # the encoding is told from these
_UNDECODED = re.compile("[\0\udc80-\udcff]")


@dataclass(frozen=True)
class TextReader:
    """`layout` is `text`, `lines` or `jsonl`, or None to go by each file's name. `report` hears of each bad input."""

    layout: str | None
    field: str
    id_field: str
    encoding: str | None
    report: Callable[[str], None]

    def __post_init__(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except LookupError:
            raise ZpError(f"there is no encoding {self.encoding!r}. Give one such as utf-8 or cp932.") from None

    def read(self, names: Iterable[str]) -> Iterator[Request]:
        """Yield every text that can be read."""
        for name in names:
            place = "standard input" if name == STANDARD_INPUT else name.encode(errors="backslashreplace").decode()
            try:
                layout = self.layout or _SUFFIXES.get(Path(name).suffix.lower(), "text")
                is_file = name != STANDARD_INPUT
                with Path(name).open("rb", _HEAD_BYTES) if is_file else nullcontext(sys.stdin.buffer) as raw:
                    yield from self._read_stream(raw, place, layout)
            except (OSError, UnicodeError) as error:
                self.report(f"{place}: cannot read it ({error}). Check the file, and --encoding.")
            except ZpError as error:
                self.report(str(error))

    def _read_stream(self, raw: Any, place: str, layout: str) -> Iterator[Request]:
        if (encoding := self.encoding or encoding_of(raw.peek(_HEAD_BYTES))) is None:
            raise ZpError(f"{place}: it does not start as UTF-8, UTF-16, CP932 or EUC-JP text. Give its --encoding.")
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        stream = io.TextIOWrapper(raw, "utf-8-sig" if is_utf8 else encoding, "surrogateescape", newline="")
        if layout == "text":
            yield Request(_checked(stream.read(MAX_TEXT_LENGTH + 1), place), place)
            return
        for number, line in enumerate(_lines(stream, place), 1):
            try:
                if layout == "lines":
                    yield Request(_checked(line.rstrip("\r\n"), f"{place}, line {number}"), f"{place}:{number}")
                elif line.strip():
                    yield self._record(line, f"{place}, line {number}", f"{place}:{number}")
            except ZpError as error:
                self.report(str(error))

    def _record(self, line: str, place: str, default_id: str) -> Request:
        record = parse_json(_checked(line, place), place)
        if not isinstance(record, dict) or not isinstance(record.get(self.field), str):
            raise ZpError(f"{place}: there is no string named {self.field!r}. Name the text's field with --field.")
        if self.id_field != "id" and self.id_field not in record:
            raise ZpError(f"{place}: there is no field {self.id_field!r}. Name the ID's field with --id_field.")
        id_ = record.get(self.id_field, default_id)
        if isinstance(id_, list | dict):
            raise ZpError(f"{place}: its ID is no string or number. Name another field with --id_field.")
        return Request(record[self.field], id_)


def list_files(names: Sequence[str], note: Callable[[str], None]) -> list[str]:
    """Replace each folder by its text and JSONL files, at any depth, and `note` the others. No names mean stdin."""
    files = []
    for name in names or [STANDARD_INPUT]:
        if name != STANDARD_INPUT and not Path(name).exists():
            raise ZpError(f"{name}: no such file or folder. Give the model first, and then the texts.")
        if not Path(name).is_dir():
            files.append(name)
            continue
        found = sorted(Path(name, member) for member in visible_files(Path(name)))
        texts = [str(path) for path in found if path.suffix.lower() in _SUFFIXES]
        if not texts:
            raise ZpError(f"{name}: it holds no {', '.join(_SUFFIXES)} files. Name the files themselves.")
        if len(texts) < len(found):
            note(f"{name}: passing over {len(found) - len(texts):,} files that are not {', '.join(_SUFFIXES)}.")
        files += texts
    return files


def _lines(stream: TextIO, place: str) -> Iterator[str]:
    while line := stream.readline(MAX_TEXT_LENGTH + 1):
        if len(line) > MAX_TEXT_LENGTH:
            raise ZpError(f"{place}: a line has over {MAX_TEXT_LENGTH:,} characters, so reading stops. Split it.")
        yield line


def _checked(text: str, place: str) -> str:
    if _UNDECODED.search(text):
        raise ZpError(
            f"{place}: this is not text in the encoding of the file's start. Name the right one with --encoding."
        )
    try:
        check_text(text)
    except ZpError as error:
        raise ZpError(f"{place}: {error}") from None
    return text
