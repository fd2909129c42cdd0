"""Read the texts of a CSV, TSV, Excel or Parquet table, and write the same table with one more column."""

import io
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from zp_hf.errors import ZpError
from zp_hf.files.sources import MAX_SOURCE_BYTES
from zp_hf.files.tables import LINES_ABOVE_HEADER, csv_line, find_header, fold, read_records
from zp_hf.files.text import decode

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")


class Record(NamedTuple):
    """One row: where it stands, the cell that was asked for, and the others by their columns' names."""

    place: str
    value: Any
    others: dict[str, Any]


class Table(ABC):
    """A table with a column named `field`, in any width or letter case."""

    def __init__(self, name: str, field: str) -> None:
        self._name, self._field = name, field

    @abstractmethod
    def records(self) -> Iterator[Record]:
        """Yield each row below the header that is not blank."""

    @abstractmethod
    def with_column(self, title: str, values: Sequence[str]) -> bytes:
        """Give the whole file again, with a value for each record."""

    def _columns(self, cells: Sequence[Any]) -> list[int]:
        return [index for index, cell in enumerate(cells) if fold(str(cell)) == fold(self._field)]

    def _record(self, place: str, header: Sequence[Any], cells: Sequence[Any]) -> Record:
        if len(columns := self._columns(header)) > 1:
            raise ZpError(f"{self._name}: two columns are named {self._field!r}. Rename one.")
        others: dict[str, Any] = {}
        for index, (title, cell) in enumerate(zip_longest(header, cells)):
            if index != columns[0] and not (title in (None, "") and cell in (None, "")):
                others[_unused(str(title or f"column {index + 1}").strip(), others)] = cell
        return Record(place, cells[columns[0]] if columns[0] < len(cells) else None, others)

    def _no_header(self) -> ZpError:
        return ZpError(f"{self._name}: no column is named {self._field!r}. Name the texts' column with --field.")


class _Delimited(Table):
    def __init__(self, data: bytes, name: str, field: str, encoding: str | None) -> None:
        super().__init__(name, field)
        text = decode(data, name, encoding, "Repair it, or name its --encoding.")
        if (found := find_header(text, lambda cells: bool(self._columns(cells)))) is None:
            raise self._no_header()
        self._delimiter, self._above = found
        self._rows = list(read_records(text, name, *found))

    def _numbers(self) -> list[int]:
        header, below = self._rows[self._above][0], range(self._above + 1, len(self._rows))
        return [n for n in below if "".join(self._rows[n][0]).strip() and self._rows[n][0] != header]

    def records(self) -> Iterator[Record]:
        return (self._record(self._rows[n][1], self._rows[self._above][0], self._rows[n][0]) for n in self._numbers())

    def with_column(self, title: str, values: Sequence[str]) -> bytes:
        header = self._rows[self._above][0]
        added = dict(zip(self._numbers(), values, strict=True)) | {self._above: _unused(title, header)}
        rows = (
            [*(cells + [""] * len(header))[: len(header)], added[number]] if number in added else cells
            for number, (cells, _) in enumerate(self._rows)
        )
        return "".join(csv_line(cells, self._delimiter) for cells in rows).encode("utf-8-sig")


class _Workbook(Table):
    """Every sheet that has the column is read. A formula is read as its last value, and written as it was."""

    def __init__(self, data: bytes, name: str, field: str) -> None:
        super().__init__(name, field)
        import openpyxl

        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_SOURCE_BYTES:
            raise ZpError(f"{name}: unpacked, it has over {MAX_SOURCE_BYTES:,} bytes. Split it.")
        self._data, self._sheets = data, {}
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows = enumerate(sheet.iter_rows(values_only=True), 1)
            if header := next((row for row in islice(rows, LINES_ABOVE_HEADER) if self._columns(row[1])), None):
                self._sheets[sheet.title] = [header, *(row for row in rows if any(c is not None for c in row[1]))]
        if not self._sheets:
            raise self._no_header()

    def records(self) -> Iterator[Record]:
        for title, ((_, header), *rows) in self._sheets.items():
            yield from (self._record(f"{self._name}, {title}, row {number}", header, cells) for number, cells in rows)

    def with_column(self, title: str, values: Sequence[str]) -> bytes:
        import openpyxl

        book, waiting = openpyxl.load_workbook(io.BytesIO(self._data), rich_text=True), iter(values)
        for name, ((first, header), *rows) in self._sheets.items():
            column = book[name].max_column + 1
            for number, value in [(first, _unused(title, header)), *((number, next(waiting)) for number, _ in rows)]:
                book[name].cell(number, column, value).data_type = "s"
        book.save(output := io.BytesIO())
        return output.getvalue()


class _Parquet(Table):
    def __init__(self, data: bytes, name: str, field: str) -> None:
        super().__init__(name, field)
        from pyarrow import parquet

        self._table = parquet.read_table(io.BytesIO(data))
        if not self._columns(self._table.column_names):
            raise self._no_header()

    def records(self) -> Iterator[Record]:
        rows = (row for batch in self._table.to_batches(1000) for row in batch.to_pylist())
        return (self._record(f"{self._name}, row {n}", [*row], [*row.values()]) for n, row in enumerate(rows, 1))

    def with_column(self, title: str, values: Sequence[str]) -> bytes:
        import pyarrow
        from pyarrow import parquet

        column = pyarrow.array(values, pyarrow.string())
        parquet.write_table(
            self._table.append_column(_unused(title, self._table.column_names), column), output := io.BytesIO()
        )
        return output.getvalue()


def open_table(data: bytes, name: str, field: str, encoding: str | None) -> Table:
    """Read a table of the kind that its name says. Any other name is taken for CSV or TSV."""
    if not name.lower().endswith((".xlsx", ".parquet")):
        return _Delimited(data, name, field, encoding)
    try:
        return (_Workbook if name.lower().endswith(".xlsx") else _Parquet)(data, name, field)
    except ZpError:
        raise
    except Exception as error:  # a damaged file raises errors of many kinds
        raise ZpError(f"{name}: cannot read this table ({error}). Save it again, without a password.") from None


def _unused(title: str, titles: Any) -> str:
    while title in titles:
        title += "_"
    return title
