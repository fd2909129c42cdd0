"""Input past a stated limit is refused before it is held in memory."""

import io
import tarfile
import tracemalloc
import zipfile
from contextlib import contextmanager

import pytest
from helpers import tree

import zp_hf
from zp_hf.corpora.corpus import load_documents, read_treebank
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES

HALF = 2**29 + 1  # two files of this size are past the limit


@contextmanager
def refused(message):
    tracemalloc.start()
    try:
        with pytest.raises(zp_hf.ZpError, match=message):
            yield
        assert tracemalloc.get_traced_memory()[1] < 30 * 2**20
    finally:
        tracemalloc.stop()


def sparse(path, size):
    with path.open("ab") as file:
        file.truncate(size)
    return path


def large_folder(folder):
    sparse(folder / "a.psd", HALF)
    return sparse(folder / "b.psd", HALF).parent


def large_tar(folder):
    with (path := folder / "a.tar").open("wb") as file:
        for name in ("a.psd", "b.psd"):
            member = tarfile.TarInfo(name)
            member.size = HALF
            file.write(member.tobuf())
            file.seek(HALF + -HALF % tarfile.BLOCKSIZE, io.SEEK_CUR)
        file.write(bytes(1024))
    return path


def zip_stating(size, data, folder):
    with zipfile.ZipFile(path := folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("a.psd", "b.psd"):
            archive.writestr(name, data)
            archive.getinfo(name).file_size = size
    return path


@pytest.mark.parametrize(
    "make",
    [lambda folder: sparse(folder / "a.psd", 2 * HALF), large_folder, large_tar, lambda f: zip_stating(HALF, b"", f)],
    ids=["file", "folder", "tar", "zip"],
)
def test_a_source_past_a_gibibyte(make, tmp_path):
    source = make(tmp_path)
    with refused("more than 1,073,741,824 bytes"):
        read_treebank(source)


def test_a_zip_that_holds_more_than_it_states(tmp_path):
    source = zip_stating(100, bytes(2**26), tmp_path)
    with refused("cannot read the archive"):
        read_treebank(source)


@pytest.mark.parametrize(
    ("name", "opening", "message"),
    [("a.psd", "(IP ", "over 200 levels"), ("a.jsonl", "[", "not JSON"), ("a.json", '{"data":', "not JSON")],
)
def test_endless_nesting(tmp_path, name, opening, message):
    (tmp_path / name).write_text(opening * 200_000)
    with refused(f"{name}.*{message}"):
        load_documents("train", data_dir=tmp_path)


def test_endless_nesting_in_settings(tmp_path):
    (path := tmp_path / "a.yaml").write_text("source:\n" + "- " * 200_000)
    with refused("a.yaml: this is not valid YAML"):
        parse_settings(RECIPES["analyzer"], [str(path)])


def test_an_archive_writes_nothing_wherever_its_names_point(tmp_path):
    (folder := tmp_path / "in").mkdir()
    with tarfile.open(folder / "a.tar", "w") as archive:
        for number, name in enumerate(("a.psd", "../b.psd", str(tmp_path / "c.psd"))):
            member = tarfile.TarInfo(name)
            member.size = len(data := tree(number).encode())
            archive.addfile(member, io.BytesIO(data))
    assert "0走った" in [document.text for document in read_treebank(folder / "a.tar")]
    assert sorted(tmp_path.rglob("*")) == [folder, folder / "a.tar"]


def test_a_folder_that_links_to_itself_is_read_once(tmp_path):
    (tmp_path / "a.psd").write_text(tree(1), encoding="utf-8")
    for name in ("here", "again"):
        (tmp_path / name).symlink_to(tmp_path)
    assert [document.text for document in read_treebank(tmp_path)] == ["1走った"]
