from collections import Counter
from operator import itemgetter

from hypothesis import given
from hypothesis import strategies as st

from zp_hf.corpora.splits import split_of, split_without_leaks


def test_the_hash_never_changes():
    # The first 16 hex digits of `printf KEY | sha256sum`, modulo 10, are 7, 8 and 9 for these.
    assert [split_of(key) for key in ("h", "11", "d")] == ["train", "validation", "test"]


def test_the_ratio_is_8_1_1():
    counts = Counter(split_of(str(number)) for number in range(20000))
    assert [round(counts[split] / 2000) for split in ("train", "validation", "test")] == [8, 1, 1]


@given(st.lists(st.tuples(st.text(max_size=2), st.sampled_from(["1個", "１個", "本", "花", "犬"]))))
def test_each_sentence_stands_in_exactly_one_split_and_train_keeps_all(items):
    splits = split_without_leaks(items, key=itemgetter(0), text=itemgetter(1))
    texts = [text for rows in splits.values() for text in {text.replace("１", "1") for _, text in rows}]
    assert sorted(texts) == sorted({text.replace("１", "1") for _, text in items})
    assert splits["train"] == [item for item in items if split_of(item[0]) == "train"]
