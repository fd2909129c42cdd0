import io

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from zp_hf import ZpError
from zp_hf.files.sheets import open_table


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8", ","), ("cp932", ";"), ("utf-16", "\t")])
def test_a_delimited_table_keeps_its_title_blank_rows_and_columns(encoding, delimiter):
    text = '問い合わせの一覧です\r\nNo,Ｂody,restored\r\n007,"来た。\r\n見た。",-5\r\n\r\n8\r\n'.replace(",", delimiter)
    table = open_table(text.encode(encoding), "a.csv", "body", None)
    assert list(table.records()) == [
        ("a.csv, line 3", "来た。\r\n見た。", {"No": "007", "restored": "-5"}),
        ("a.csv, line 6", None, {"No": "8", "restored": None}),
    ]
    written = (
        '\ufeff問い合わせの一覧です\r\nNo,Ｂody,restored,restored_\r\n007,"来た。\r\n見た。",-5,\'=私\r\n\r\n8,,,\r\n'
    )
    assert table.with_column("restored", ["=私", ""]).decode() == written.replace(",", delimiter)


def test_a_workbook_keeps_its_sheets_and_formulas_and_gains_only_text():
    book = openpyxl.Workbook()
    for row in (["一覧"], ["body", "n"], ["来た。", "=1+1"], [], [5]):
        book.active.append(row)
    book.create_sheet("other").append(["見た。"])
    book.save(data := io.BytesIO())
    table = open_table(data.getvalue(), "a.XLSX", "body", None)
    assert [record[:2] for record in table.records()] == [
        ("a.XLSX, Sheet, row 3", "来た。"),
        ("a.XLSX, Sheet, row 5", 5),
    ]
    first, other = openpyxl.load_workbook(io.BytesIO(table.with_column("restored", ["=私", "5"]))).worksheets
    assert [*first.values][1:] == [("body", "n", "restored"), ("来た。", "=1+1", "=私"), (None,) * 3, (5, None, "5")]
    assert (first["B3"].data_type, first["C3"].data_type, [*other.values]) == ("f", "s", [("見た。",)])


def test_a_parquet_file_keeps_its_types_and_nulls():
    columns = {"n": pyarrow.array([1, 2], pyarrow.int8()), "text": pyarrow.array(["来た。", None])}
    parquet.write_table(pyarrow.table(columns), data := io.BytesIO())
    written = open_table(data.getvalue(), "a.parquet", "text", None).with_column("restored", ["私は来た。", ""])
    assert parquet.read_table(io.BytesIO(written)) == pyarrow.table(columns | {"restored": ["私は来た。", ""]})


@pytest.mark.parametrize(
    ("name", "data", "fault"),
    [
        ("a.csv", b"a,b\n1,2", "no column is named 'body'"),
        ("a.csv", b"body,Body\n1,2", "two columns"),
        ("a.csv", b'body\n"1\n2', "line 2.*unclosed quote"),
        ("a.xlsx", b"body", "cannot read this table"),
        ("a.parquet", b"body", "cannot read this table"),
    ],
)
def test_a_faulty_table_is_refused(name, data, fault):
    with pytest.raises(ZpError, match=f"{name}.*{fault}"):
        list(open_table(data, name, "body", None).records())
