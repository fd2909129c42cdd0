import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zp_hf import ZpError
from zp_hf.files.text import DAMAGE, decode, decode_lines
from zp_hf.files.writing import new_folder

TEXT = "姉がパンを買った。\r\nすぐ食べた。"


def lines(data, buffer_size=4096):
    return list(decode_lines(io.BufferedReader(io.BytesIO(data), buffer_size), "here", None, 10**6))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((TEXT, name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp", "iso2022_jp")),
        *((text, "ascii") for text in ("", "a", "[" * 300)),
        (f"①{TEXT}", "euc_jis_2004"),
        (f"①髙橋ﾊﾟﾝ{TEXT}", "cp932"),
        ("Subject: bread\n" * 500 + TEXT, "iso2022_jp"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_is_read_whole_or_by_line_in_its_own_encoding(text, encoding):
    assert decode(text.encode(encoding), "here") == "".join(lines(text.encode(encoding))) == text


@given(st.integers(4080, 4100), st.sampled_from(["utf-8", "cp932", "euc_jp"]))
def test_it_does_not_matter_where_the_first_japanese_character_lies(length, encoding):
    assert "".join(lines((text := "a" * length + TEXT).encode(encoding))) == text


@pytest.mark.parametrize("data", [TEXT.encode()[:-1], TEXT.encode()[:-2], "ｱﾘｶﾞﾄｳｺﾞｻﾞｲﾏｽ｡".encode("cp932")])
def test_bytes_that_are_cut_or_fit_two_encodings_are_refused(data):
    with pytest.raises(ZpError, match=r"^here: "):
        decode(data, "here")


@pytest.mark.parametrize("bad", range(3))
def test_a_bad_byte_spoils_only_its_line(bad):
    parts = [f"{n}本を読んだ。\n".encode() for n in range(3)]
    parts[bad] = b"\xff" + parts[bad]
    assert [bool(DAMAGE.search(line)) for line in lines(b"".join(parts))] == [n == bad for n in range(3)]


def test_an_empty_folder_that_cannot_be_replaced_is_filled(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with new_folder(type(tmp_path)(".")) as draft:
        (draft / "a.txt").write_text("x")
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]
