from collections import Counter
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zp_hf.corpora.splits import split_documents, split_of
from zp_hf.document import Document
from zp_hf.spans import Sentence


def test_the_hash_never_changes():
    # The first 16 hex digits of `printf KEY | sha256sum`, modulo 10, are 7, 8 and 9 for these.
    assert [split_of(key) for key in ("h", "11", "d")] == ["train", "validation", "test"]


def test_the_ratio_is_8_1_1():
    counts = Counter(split_of(str(number)) for number in range(20000))
    assert [round(counts[split] / 2000) for split in ("train", "validation", "test")] == [8, 1, 1]


@pytest.mark.parametrize("config", ["default", "paper"])
@given(st.dictionaries(st.text(max_size=2), st.lists(st.sampled_from(["1個", "１個", "本", "花", "犬"]), min_size=1)))
def test_each_sentence_stands_in_exactly_one_split_and_train_keeps_all(config, texts):
    passages = [
        Document.join(id_, [Document(None, text, [Sentence(0, len(text))]) for text in sentences])
        for id_, sentences in texts.items()
    ]
    splits = split_documents(passages, config)
    kept = [{d.text_of(s).replace("１", "1") for d in documents for s in d.sentences} for documents in splits.values()]
    assert sorted(chain(*kept)) == sorted({text.replace("１", "1") for text in chain(*texts.values())})
    if config == "default":
        assert splits["train"] == [passage for passage in passages if split_of(passage.id) == "train"]
