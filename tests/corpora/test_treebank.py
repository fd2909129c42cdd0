import shutil
from collections import Counter

import pytest
from helpers import DIALECTS, tree
from hypothesis import given
from hypothesis import strategies as st

from zp_hf import ZpError, read_treebank
from zp_hf.corpora.catalog import KEYAKI
from zp_hf.corpora.treebank import parse_treebank
from zp_hf.files.sources import SourceFile
from zp_hf.schema import to_label


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc_jp"])
@pytest.mark.parametrize("name", ["treebank-dialects.PSD", "treebank-dialects"])
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, encoding, name):
    (tmp_path / name).write_text("\n\n" + DIALECTS.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert read_treebank(tmp_path) == read_treebank(DIALECTS)


@given(st.text(st.characters(codec="utf-8", min_codepoint=0x3041), min_size=1))
def test_utf8_is_never_taken_for_another_encoding(word):
    text = tree(1, word)
    assert SourceFile(None, "", text.encode()).text() == text


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp"])
def test_one_short_tree_is_enough_to_tell_the_encoding(encoding, sample):
    for row in sample["train"]:
        text = tree(1, row["context"])
        assert SourceFile(None, "", text.encode(encoding)).text() == text


@pytest.mark.parametrize("form", ["zip", "gztar", "xztar", "tar"])
def test_an_archive_gives_what_its_folder_gives(tmp_path, form, caplog):
    folder = tmp_path / "corpus"
    files = {
        "treebank/a.psd": tree(1),
        "b": tree(2),
        "closed/c.psd": tree(3, "⛔⛔"),
        "README": "About (it)",
        "._b": "\0",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    archive = shutil.make_archive(str(tmp_path / "packed"), form, folder)
    assert [passage.text for passage in read_treebank(archive)] == ["2走った", "1走った"]
    assert "no data of this kind: 1, such as README" in caplog.text
    assert read_treebank(archive) == read_treebank(folder)


def test_a_readme_that_shows_a_tree_is_no_corpus_file(tmp_path):
    (tmp_path / "README").write_text(f"Trees look like this:\n{tree(1)}", encoding="utf-8")
    (tmp_path / "a.psd").write_text(tree(2), encoding="utf-8")
    assert [passage.text for passage in read_treebank(tmp_path)] == ["2走った"]


def test_a_long_file_is_cut_into_even_passages(tmp_path):
    (tmp_path / "a.psd").write_text("".join(map(tree, range(140))), encoding="utf-8")
    assert [(p.id, len(p.sentences)) for p in read_treebank(tmp_path)] == [("a/1", 46), ("a/2", 47), ("a/3", 47)]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.psd", b"", "no trees found"),
        ("a.psd", tree(1, "⛔").encode(), "replaced by ⛔"),
        ("a.psd", tree(1).encode() + b"\x81\xff\x81", "Save it as UTF-8"),
        ("a.tar.gz", b"\x1f\x8b\x08" + bytes(40), "cannot read the archive"),
        ("a.zip", b"<html>", "cannot read the archive"),
    ],
)
def test_an_unusable_source_is_named_with_the_cause(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ZpError, match=f"{name}.*{message}"):
        read_treebank(tmp_path / name)


def test_keyaki_has_its_known_counts(corpora):
    treebank = parse_treebank(KEYAKI.read(), "Keyaki")
    texts = [passage.text[s.start : s.end] for passage in treebank.passages for s in passage.sentences]
    heads = [p for passage in treebank.passages for p in passage.predicates if p.kind != "nominal"]
    labels = Counter(to_label(predicate.zero_pronouns) for predicate in heads)
    assert (treebank.files, len(texts) + treebank.wordless_trees, len(texts) - len(set(texts))) == (248, 37234, 2654)
    assert (len(heads), len(heads) - labels.pop("none")) == (72377, 31482)
    assert labels.most_common(3) == [("T-SBJ", 10732), ("pro-SBJ", 7850), ("speaker-SBJ", 3954)]
