"""Turn bytes into text, in the encodings that Japanese files come in."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, filterfalse, islice

import chardet

from zp_hf.errors import ZpError

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jis_2004", "iso2022_jp_2", "iso2022_jp_ext")
_NAMES = "UTF-8, UTF-16, Shift_JIS, EUC-JP or ISO-2022-JP"
_VOTING_LINES = 20

DAMAGE = re.compile("[\0\x80\uf8f0-\uf8f3]|\x1b\\$[@B]")
"""What shows that a line was not in its file's encoding: a bad byte, what CP932 makes of one, or a JIS escape."""
codecs.register_error("zp_hf.nul", lambda error: ("\0", error.end))


def encoding_of(data: bytes, place: str, remedy: str) -> str:
    """Name the codec of some bytes."""
    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
    )
    if found["encoding"] is None:
        raise ZpError(f"{place}: this is not {_NAMES} text, or it is damaged. {remedy}")
    if (
        found["encoding"] == "euc_jis_2004"
        and found["confidence"] < 0.2
        and not re.search(b"[\x80-\xa0\xe0-\xff]", data)
    ):
        raise ZpError(f"{place}: this could be EUC-JP, or half-width kana in Shift_JIS. {remedy}")
    return found["encoding"]


def decode(data: bytes, place: str, encoding: str | None = None, remedy: str = "Save it as UTF-8.") -> str:
    """Decode a whole file, without its byte order mark."""
    encoding = encoding or encoding_of(data, place, remedy)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise ZpError(
            f"{place}: byte {error.start:,} is not {encoding}, so it may be cut or damaged. {remedy}"
        ) from None


def decode_lines(raw: io.BufferedReader, place: str, encoding: str | None, longest: int) -> Iterator[str]:
    """Yield each line with its line end. A byte that does not fit the encoding becomes NUL."""
    encoding = encoding or ("utf-16" if raw.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else None)
    lines = _lines(io.TextIOWrapper(raw, encoding or "latin-1", "zp_hf.nul", newline=""), place, longest)
    lines = lines if encoding else _in_their_encoding((line.encode("latin-1") for line in lines), place)
    return (line.removeprefix("\ufeff") for line in lines)


def _lines(stream: io.TextIOWrapper, place: str, longest: int) -> Iterator[str]:
    while line := stream.readline(longest + 1):
        if len(line) > longest:
            raise ZpError(f"{place}: a line has over {longest:,} characters, so reading stops. Split it.")
        yield line


def _in_their_encoding(lines: Iterator[bytes], place: str) -> Iterator[str]:
    """The first lines that are not ASCII each have a vote, so that one damaged line loses no others."""
    for first in lines:
        if _is_plain(first):
            yield first.decode()
            continue
        head, votes, remedy = [first, *islice(lines, _VOTING_LINES)], Counter[str](), "Give its --encoding."
        for line in filterfalse(_is_plain, head):
            with suppress(ZpError):
                votes[encoding_of(line, place, remedy).removesuffix("-sig")] += 1
        encoding = votes.most_common(1)[0][0] if votes else encoding_of(b"".join(head), place, remedy)
        yield from (line.decode(encoding, "zp_hf.nul") for line in chain(head, lines))


def _is_plain(line: bytes) -> bool:
    return line.isascii() and b"\x1b$" not in line and b"\x1b(" not in line
