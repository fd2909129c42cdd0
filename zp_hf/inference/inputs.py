"""Read the texts that `zp-hf analyze` is given: files, folders or standard input, a line at a time where it can."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec.structs import replace

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.files.jsonl import SURROGATE, parse_json
from zp_hf.files.sources import SourceFile
from zp_hf.files.text import DAMAGE, decode, decode_lines
from zp_hf.inference.asking import MAX_TEXT_LENGTH, Request, as_document, check_text
from zp_hf.inference.input_files import STANDARD_INPUT, SUFFIXES, opened, sizes_of

_STRUCTURED = (".csv", ".tsv", ".xlsx", ".xls", ".json")
_ANALYSIS = {"version", "restored", "insertions", *Document.__struct_fields__} - {"extra"}
_REMEDY = "Repair it, or name its --encoding."


@dataclass(frozen=True)
class TextFiles:
    """`layout` is `text`, `lines`, `jsonl` or `knp`, or None to go by a file's name. `report` hears of bad input."""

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
        return self.layout or SUFFIXES.get(Path(name).suffix.lower(), "text")

    def __iter__(self) -> Iterator[Request]:
        """Yield every text that can be read."""
        for name, size in zip(self.names, sizes_of(self.names), strict=True):
            place = "standard input" if name == STANDARD_INPUT else name.encode(errors="backslashreplace").decode()
            try:
                with opened(name, size) as raw:
                    yield from self._read(raw, place, self._layout(name))
            except (OSError, UnicodeError) as error:
                self.report(f"{place}: cannot read it ({error}). Check the file, and --encoding.")
            except ZpError as error:
                self.report(str(error))

    def _read(self, raw: Any, place: str, layout: str) -> Iterator[Request]:
        if layout in ("text", "knp"):
            if len(data := raw.read(4 * MAX_TEXT_LENGTH + 1)) > 4 * MAX_TEXT_LENGTH:
                raise ZpError(f"{place}: a text has over {MAX_TEXT_LENGTH:,} characters. Split it into documents.")
            text = _checked(decode(data, place, self.encoding, _REMEDY), place)
            yield from _knp_requests(text, place) if layout == "knp" else [Request(text, place)]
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
        if not isinstance(record := parse_json(_checked(line, place), place), dict):
            raise ZpError(f"{place}: this is no JSON object. Put one on each line, with its text in a field.")
        field = self.field or ("messages" if "messages" in record and "text" not in record else "text")
        if not isinstance(value := record.get(field), str | list):
            raise ZpError(f"{place}: there is no string or list of messages named {field!r}. Name it with --field.")
        is_analysis = "sentences" in record and "predicates" in record
        try:
            if is_analysis and field == "text" and record.get("turns"):
                document = replace(Document.from_dict(record), extra={})
            else:  # messages may have fields of their own, so they are kept too
                document = as_document(record.pop(field) if isinstance(value, str) else {"messages": value})
        except ZpError as error:
            raise ZpError(f"{place}: {error}") from None
        if self.id_field and self.id_field not in record:
            raise ZpError(f"{place}: there is no field {self.id_field!r}. Name the ID's field with --id_field.")
        if isinstance(id_ := record.pop(self.id_field or "id", default_id), list | dict):
            raise ZpError(f"{place}: its ID is no string or number. Name another field with --id_field.")
        if SURROGATE.search(f"{id_}{document.text}"):
            raise ZpError(f"{place}: its text or ID holds half of a character, as a lone surrogate. Correct it.")
        return Request(document, id_, extra={k: v for k, v in record.items() if not (is_analysis and k in _ANALYSIS)})


def _knp_requests(text: str, place: str) -> Iterator[Request]:
    """The words give the predicates, as they do in a corpus. The file's own relations play no part."""
    from zp_hf.corpora.knp_files import documents_in  # importing rhoknp takes time
    from zp_hf.inference.knp_output import KNP_FIELD, RELATION

    for source in documents_in(SourceFile(PurePosixPath(place), place, RELATION.sub("", text).encode())):
        document = source.parse().document()
        yield Request(document, None, [(p.start, p.end) for p in document.predicates], {KNP_FIELD: source.text})


def _checked(text: str, place: str) -> str:
    if DAMAGE.search(text):
        raise ZpError(f"{place}: this is damaged, or not in the encoding of the rest. {_REMEDY}")
    try:
        check_text(text)
    except ZpError as error:
        raise ZpError(f"{place}: {error}") from None
    return text
