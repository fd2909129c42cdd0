"""Damaged input is read, or refused with a `ZpError`. Nothing else may come out."""

import json
from contextlib import suppress
from pathlib import PurePosixPath

import pytest
from helpers import DDQA_LIKE, DIALECTS, KNP
from hypothesis import given
from hypothesis import strategies as st

from zp_hf import Document, ZpError
from zp_hf.corpora.knp_files import KnpSource, split_knp
from zp_hf.corpora.squad import read_squad
from zp_hf.corpora.treebank import parse_treebank
from zp_hf.files.sources import SourceFile

GOLD = KnpSource("shop", "", KNP.read_text(encoding="utf-8")).parse().document()
VALUES = st.sampled_from([None, True, -1, 3, 10**9, 1.5, "", "ガ", "author", [], [1], {}, {"start": 0}])


def spliced(path):
    """The file with a stretch of it replaced by another."""
    text = path.read_text(encoding="utf-8")
    places, lengths = st.integers(0, len(text)), st.integers(0, 40)
    return st.builds(lambda a, m, b, n: text[:a] + text[b : b + n] + text[a + m :], places, lengths, places, lengths)


def changed(data, value):
    """The JSON value with one of its parts, at any depth, replaced."""
    if not (isinstance(value, dict | list) and value and data.draw(st.integers(0, 9))):
        return data.draw(VALUES)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = changed(data, value[key])
    return value


def files(name, text):
    return [SourceFile(PurePosixPath(name), name, text.encode())]


@given(spliced(DIALECTS))
def test_trees(text):
    with suppress(ZpError):
        for document in parse_treebank(files("a.psd", text), "a.psd").passages:
            assert Document.from_dict(document.to_dict()) == document


@given(spliced(KNP))
def test_knp(text):
    with suppress(ZpError):
        for source in (source for part in split_knp(files("a.knp", text), []).values() for source in part):
            assert all(p.text == source.parse().text[p.start : p.end] for p in source.parse().document().predicates)


@given(st.data())
def test_documents(data):
    with suppress(ZpError):
        document = Document.from_dict(changed(data, GOLD.to_dict()))
        assert len(document.restore()) >= len(document.text)


@given(st.data())
def test_squad(data):
    content = changed(data, json.loads(DDQA_LIKE.read_text(encoding="utf-8")))
    with suppress(ZpError):
        for row in read_squad(files("train.json", json.dumps(content))).splits["train"]:
            assert all(row["context"].startswith(*answer) for answer in zip(*row["answers"].values(), strict=True))


@pytest.mark.parametrize(
    ("change", "message"),
    [({"omitted": "no"}, "Expected `bool`"), ({"exophor": "author"}, "both a span and an exophor")],
)
def test_an_argument_that_could_mean_two_things_is_refused(change, message):
    data = GOLD.to_dict()
    data["predicates"][0]["arguments"][0] |= change
    with pytest.raises(ZpError, match=message):
        Document.from_dict(data)


def test_bytes_that_fit_no_encoding_are_never_replaced_silently():
    for cut in range(1, 12):
        data = "これは本です。".encode()
        with suppress(ZpError):
            assert "\ufffd" not in SourceFile(PurePosixPath("a"), "a", data[:cut] + b"\x81" + data[cut:]).text()
