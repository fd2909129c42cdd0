import gzip
import struct

import pytest

from zp_hf import ZpError
from zp_hf.files.word2vec import read_word2vec

SPACES = struct.unpack("<f", b" \n \n")[0]  # a number whose bytes look like separators
BINARY = b"2 2\n" + "パン ".encode() + struct.pack("<2f", 1, SPACES) + b"\nEV " + struct.pack("<2f", -0.5, 4)
TEXT = f"2 2\r\nパン 1 {SPACES!r} \r\nEV -0.5 4\r\n".encode("utf-8-sig")


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.bin.gz"])
def test_every_form_gives_the_same_vectors(tmp_path, name):
    (path := tmp_path / name).write_bytes({"v.txt": TEXT, "v.bin": BINARY, "v.bin.gz": gzip.compress(BINARY)}[name])
    assert {word: own.tolist() for word, own in read_word2vec(path)} == {"パン": [1, SPACES], "EV": [-0.5, 4]}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("v.bin", BINARY[:-4], "word 2 has 1 numbers"),
        ("v.txt", b"", "its first line is not"),
        ("v.txt", b"EV -0.5 4\n", "its first line is not"),
        ("v.txt", TEXT + b"\nAI 1 2\n", "more than the 2 words"),
    ],
)
def test_a_file_that_does_not_fit_its_first_line_is_refused(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ZpError, match=cause):
        list(read_word2vec(tmp_path / name))
