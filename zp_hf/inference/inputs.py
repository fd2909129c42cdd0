"""Read the texts that `zp-hf analyze` is given: files, folders or standard input, a line at a time where it can."""

import io
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec.structs import replace

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.files.jsonl import SURROGATE, parse_json
from zp_hf.files.sheets import TABLE_SUFFIXES, Table, open_table
from zp_hf.files.sources import MAX_SOURCE_BYTES, SourceFile
from zp_hf.files.text import DAMAGE, decode, decode_lines
from zp_hf.inference.asking import MAX_TEXT_LENGTH, Request, as_document, check_text
from zp_hf.inference.input_files import STANDARD_INPUT, SUFFIXES, opened, sizes_of
from zp_hf.inference.layout import laid_out
from zp_hf.prose.formats import MARKUP_SUFFIXES

_STRUCTURED = (".xls", ".json")
_ANALYSIS = {"version", "restored", "insertions", *Document.__struct_fields__} - {"id", "extra"}
_REMEDY = "Repair it, or name its --encoding."


@dataclass(frozen=True)
class TextFiles:
    """`layout` is `text`, `lines`, `jsonl`, `table` or `knp`. Without it or `markup`, a file's name decides.

    `report` hears of bad input. `tables` gathers those that were read.
    """

    names: Sequence[str]
    layout: str | None
    field: str | None
    id_field: str | None
    encoding: str | None
    report: Callable[[str], None]
    markup: str | None = None
    tables: list[Table] | None = None

    def __post_init__(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except LookupError:
            raise ZpError(f"there is no encoding {self.encoding!r}. Give one such as utf-8 or cp932.") from None
        for name in (name for name in self.names if not self.layout and name.lower().endswith(_STRUCTURED)):
            raise ZpError(
                f"{name}: this is no plain text. Save it as .xlsx or JSON lines, or say how to read it with --input."
            )
        if (self.field or self.id_field) and {"jsonl", "table"}.isdisjoint(map(self.layout_of, self.names)):
            raise ZpError("--field and --id_field are for JSON lines and tables. Pass --input, or leave them out.")

    def layout_of(self, name: str) -> str:
        """Say what a document of this file is."""
        suffix = Path(name).suffix.lower()
        return self.layout or SUFFIXES.get(suffix, "table" if suffix in TABLE_SUFFIXES else "text")

    def __iter__(self) -> Iterator[Request]:
        """Yield every text that can be read."""
        for name, size in zip(self.names, sizes_of(self.names), strict=True):
            place = "standard input" if name == STANDARD_INPUT else name.encode(errors="backslashreplace").decode()
            try:
                markup = self.markup or MARKUP_SUFFIXES.get(Path(name).suffix.lower(), "plain")
                with opened(name, size) as raw:
                    for request in self._read(raw, place, self.layout_of(name)):
                        yield from self._laid_out(request, markup, place)
            except (OSError, UnicodeError) as error:
                self.report(f"{place}: cannot read it ({error}). Check the file, and --encoding.")
            except ZpError as error:
                self.report(str(error))

    def _laid_out(self, request: Request, markup: str, place: str) -> Iterator[Request]:
        """Subtitles may be faulty, which must show while the file's name is at hand."""
        try:
            yield request._replace(text=laid_out(as_document(request.text), markup)[0], markup=markup)
        except ZpError as error:
            self.report(f"{place}: {error}")

    def _rows(self, raw: Any, place: str) -> Iterator[Request]:
        if len(data := raw.read(MAX_SOURCE_BYTES + 1)) > MAX_SOURCE_BYTES:
            raise ZpError(f"{place}: it has over {MAX_SOURCE_BYTES:,} bytes. Split it.")
        table = open_table(data, place, self.field or "text", self.encoding)
        if self.tables is not None:
            self.tables.append(table)
        for where, value, others in table.records():
            fields = json.loads(json.dumps(others, default=str), parse_constant=lambda _: None)
            content = value if isinstance(value, list) else "" if value is None else str(value)
            yield self._request(fields, content, where, where)

    def _read(self, raw: Any, place: str, layout: str) -> Iterator[Request]:
        if layout == "table":
            yield from self._rows(raw, place)
            return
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
        # Messages may have fields of their own, so they are kept too.
        content: Any = record.pop(field) if isinstance(value, str) else value
        if "sentences" in record and "predicates" in record:
            if field == "text" and (record.get("turns") or record.get("markup")):
                try:
                    content = replace(Document.from_dict(record | {"text": value}), extra={})
                except ZpError as error:
                    raise ZpError(f"{place}: {error}") from None
            record = {name: own for name, own in record.items() if name not in _ANALYSIS}
        return self._request(record, content, place, default_id)

    def _request(self, fields: dict[str, Any], content: Any, place: str, default_id: str) -> Request:
        try:
            document = as_document({"messages": content} if isinstance(content, list) else content)
        except ZpError as error:
            raise ZpError(f"{place}: {error}") from None
        if self.id_field and self.id_field not in fields:
            raise ZpError(f"{place}: there is no field {self.id_field!r}. Name the ID's field with --id_field.")
        if isinstance(id_ := fields.pop(self.id_field or "id", default_id), list | dict):
            raise ZpError(f"{place}: its ID is no string or number. Name another field with --id_field.")
        if SURROGATE.search(f"{id_}{document.text}"):
            raise ZpError(f"{place}: its text or ID holds half of a character, as a lone surrogate. Correct it.")
        return Request(document, id_, extra=fields)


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
