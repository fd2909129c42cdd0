"""Read a CSV or TSV table as a spreadsheet saves it."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice

from zp_hf.errors import ZpError

_LINES_ABOVE_HEADER = 50


def read_table(text: str, name: str, is_header: Callable[[list[str]], bool]) -> Iterator[tuple[list[str], str]]:
    """Yield the header, and then each record that is not blank, with its place. Without a header, yield nothing."""
    for delimiter in ",\t;":
        lines = io.StringIO(text, newline="")
        records = csv.reader(lines, delimiter=delimiter)
        try:
            header = next(filter(is_header, islice(records, _LINES_ABOVE_HEADER)))
            break
        except (csv.Error, StopIteration):
            continue
    else:
        return
    yield header, name
    first = above = records.line_num
    records = csv.reader(lines, delimiter=delimiter, strict=True)
    try:
        for record in records:
            place, first = f"{name}, line {first + 1}", above + records.line_num
            if any(cell.strip() for cell in record[len(header) :]):
                raise ZpError(
                    f"{place}: it has more cells than the header. Put quotes around a cell with {delimiter!r}."
                )
            if any(cell.strip() for cell in record) and record != header:
                yield record + [""] * (len(header) - len(record)), place
    except csv.Error as error:
        raise ZpError(f"{name}, line {first + 1}: {error}. Look for an unclosed quote there.") from None
