"""Read a CSV or TSV table as a spreadsheet saves it, and write one whose cells stay text there."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from zp_hf.errors import ZpError

LINES_ABOVE_HEADER = 50
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠](?![\d.,]*$)")


def fold(text: str) -> str:
    """Drop what retyping or a spreadsheet changes: width, case and the spaces around."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def find_header(text: str, is_header: Callable[[list[str]], bool]) -> tuple[str, int] | None:
    """Give the delimiter, and how many records stand above the header."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    for delimiter in ",\t;":
        records = islice(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), LINES_ABOVE_HEADER)
        with suppress(csv.Error, StopIteration):
            return delimiter, next(index for index, record in enumerate(records) if is_header(record))
    return None


def read_records(text: str, name: str, delimiter: str, above: int) -> Iterator[tuple[list[str], str]]:
    """Yield every record, blank or not, with its place. Only those below the header must be well formed."""
    lines = io.StringIO(text, newline="")
    records = csv.reader(lines, delimiter=delimiter)
    head = list(islice(records, above + 1))
    yield from ((record, name) for record in head)
    first = skipped = records.line_num
    records = csv.reader(lines, delimiter=delimiter, strict=True)
    try:
        for record in records:
            place, first = f"{name}, line {first + 1}", skipped + records.line_num
            if any(cell.strip() for cell in record[len(head[-1]) :]):
                raise ZpError(
                    f"{place}: it has more cells than the header. Put quotes around a cell with {delimiter!r}."
                )
            yield record, place
    except csv.Error as error:
        raise ZpError(f"{name}, line {first + 1}: {error}. Look for an unclosed quote there.") from None


def read_table(text: str, name: str, is_header: Callable[[list[str]], bool]) -> Iterator[tuple[list[str], str]]:
    """Yield the header, and then each record that is not blank, with its place. Without a header, yield nothing."""
    if (found := find_header(text, is_header)) is None:
        return
    records = islice(read_records(text, name, *found), found[1], None)
    yield (header := next(records)[0]), name
    for record, place in records:
        if any(cell.strip() for cell in record) and record != header:
            yield record + [""] * (len(header) - len(record)), place


def csv_line(cells: Iterable[Any], delimiter: str = ",") -> str:
    """Write one record. An apostrophe goes before any text that a spreadsheet would run as a formula."""
    guarded = (f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells)
    csv.writer(line := io.StringIO(), delimiter=delimiter).writerow(guarded)
    return line.getvalue()
