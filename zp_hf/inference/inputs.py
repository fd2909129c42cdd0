"""Read the texts that `zp-hf analyze` is given: files, folders or standard input, a line at a time where it can."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.files.jsonl import SURROGATE, parse_json
from zp_hf.files.members import visible_files
from zp_hf.files.text import DAMAGE, decode, decode_lines
from zp_hf.inference.texts import MAX_TEXT_LENGTH, Request, check_text

STANDARD_INPUT = "-"
_SUFFIXES = {".txt": "text", ".text": "text", ".md": "text", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_STRUCTURED = (".csv", ".tsv", ".xlsx", ".xls", ".json")
_ANALYSIS = {"version", "restored", "insertions", *Document.__struct_fields__}
_REMEDY = "Repair it, or name its --encoding."


@dataclass(frozen=True)
class TextFiles:
    """`layout` is `text`, `lines` or `jsonl`, or None to go by each file's name. `report` hears of each bad input."""

    names: Sequence[str]
    layout: str | None
    field: str | None
    id_field: str | None
    encoding: str | None
    report: Callable[[str], None]

    def __post_init__(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except LookupError:
            raise ZpError(f"there is no encoding {self.encoding!r}. Give one such as utf-8 or cp932.") from None
        for name in (name for name in self.names if not self.layout and name.lower().endswith(_STRUCTURED)):
            raise ZpError(
                f"{name}: this is no plain text. Save its texts as JSON lines, or say how to read it with --input."
            )
        if (self.field or self.id_field) and "jsonl" not in map(self._layout, self.names):
            raise ZpError("--field and --id_field are for JSON lines. Pass --input jsonl, or leave them out.")

    def _layout(self, name: str) -> str:
        return self.layout or _SUFFIXES.get(Path(name).suffix.lower(), "text")

    def __iter__(self) -> Iterator[Request]:
        """Yield every text that can be read."""
        # A file is read only as far as it reached at the start, since `tee` may be writing the results to it.
        sizes = [
            Path(name).stat().st_size if name != STANDARD_INPUT and Path(name).is_file() else None
            for name in self.names
        ]
        for name, size in zip(self.names, sizes, strict=True):
            place = "standard input" if name == STANDARD_INPUT else name.encode(errors="backslashreplace").decode()
            try:
                with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else Path(name).open("rb") as raw:
                    yield from self._read(
                        raw if size is None else io.BufferedReader(_Head(raw, size)), place, self._layout(name)
                    )
            except (OSError, UnicodeError) as error:
                self.report(f"{place}: cannot read it ({error}). Check the file, and --encoding.")
            except ZpError as error:
                self.report(str(error))

    def _read(self, raw: Any, place: str, layout: str) -> Iterator[Request]:
        if layout == "text":
            if len(data := raw.read(4 * MAX_TEXT_LENGTH + 1)) > 4 * MAX_TEXT_LENGTH:
                raise ZpError(f"{place}: a text has over {MAX_TEXT_LENGTH:,} characters. Split it into documents.")
            yield Request(_checked(decode(data, place, self.encoding, _REMEDY), place), place)
            return
        encoding = self.encoding or (sys.stdin.encoding if raw.isatty() else None)
        for number, line in enumerate(decode_lines(raw, place, encoding, MAX_TEXT_LENGTH), 1):
            try:
                if layout == "lines":
                    yield Request(_checked(line.rstrip("\r\n"), f"{place}, line {number}"), f"{place}:{number}")
                elif line.strip():
                    yield self._record(line, f"{place}, line {number}", f"{place}:{number}")
            except ZpError as error:
                self.report(str(error))

    def _record(self, line: str, place: str, default_id: str) -> Request:
        """Its other fields are kept, unless they are an earlier analysis, which the new one replaces."""
        record, field = parse_json(_checked(line, place), place), self.field or "text"
        if not isinstance(record, dict) or not isinstance(text := record.pop(field, None), str):
            raise ZpError(f"{place}: there is no string named {field!r}. Name the text's field with --field.")
        if self.id_field and self.id_field not in record:
            raise ZpError(f"{place}: there is no field {self.id_field!r}. Name the ID's field with --id_field.")
        if isinstance(id_ := record.pop(self.id_field or "id", default_id), list | dict):
            raise ZpError(f"{place}: its ID is no string or number. Name another field with --id_field.")
        if SURROGATE.search(f"{id_}{text}"):
            raise ZpError(f"{place}: its text or ID holds half of a character, as a lone surrogate. Correct it.")
        is_analysis = "sentences" in record and "predicates" in record
        return Request(text, id_, extra={k: v for k, v in record.items() if not (is_analysis and k in _ANALYSIS)})


class _Head(io.RawIOBase):
    """The first bytes of a file."""

    def __init__(self, file: Any, size: int) -> None:
        self._file, self._left = file, size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left -= (count := self._file.readinto(memoryview(buffer)[: self._left]))
        return count


def list_files(names: Sequence[str], note: Callable[[str], None]) -> list[str]:
    """Replace each folder by its text and JSONL files, at any depth, and `note` the others. No names mean stdin."""
    files = []
    for name in names or [STANDARD_INPUT]:
        if name != STANDARD_INPUT and not Path(name).exists():
            raise ZpError(f"{name}: no such file or folder. Give the model first, and then the texts.")
        if _is_the_output(name):
            raise ZpError(f"{name}: this input is the output too. Send the output to another file.")
        if not Path(name).is_dir():
            files.append(name)
            continue
        found = sorted(Path(name, member) for member in visible_files(Path(name)))
        texts = [str(path) for path in found if path.suffix.lower() in _SUFFIXES and not _is_the_output(str(path))]
        if not texts:
            raise ZpError(f"{name}: it holds no {', '.join(_SUFFIXES)} files. Name the files themselves.")
        if len(texts) < len(found):
            note(f"{name}: passing over {len(found) - len(texts):,} files. It reads {', '.join(_SUFFIXES)}.")
        files += texts
    return files


def _is_the_output(name: str) -> bool:
    with suppress(OSError, ValueError):  # a stream may have no file
        own = os.fstat(sys.stdin.fileno()) if name == STANDARD_INPUT else Path(name).stat()
        return stat.S_ISREG(own.st_mode) and os.path.samestat(own, os.fstat(sys.stdout.fileno()))
    return False


def _checked(text: str, place: str) -> str:
    if DAMAGE.search(text):
        raise ZpError(f"{place}: this is damaged, or not in the encoding of the rest. {_REMEDY}")
    try:
        check_text(text)
    except ZpError as error:
        raise ZpError(f"{place}: {error}") from None
    return text
