import pytest
from hypothesis import given
from hypothesis import strategies as st

from zp_hf.japanese.stems import guess_stem


def stem(phrase):
    span = guess_stem(phrase)
    return phrase[span.start : span.end]


@pytest.mark.parametrize(
    "phrase",
    ["[見]ています", "[捨て]ました", "[泊まり]ました", "[止まっ]てしまった", "[取り消し]てください", "[確かめる]と",
     "[かけ]てみました", "[し]ません", "[入っ]てます", "[守ら]れている", "[食べ]られた", "[運転]していた", "[静か]な",
     "気に[入っ]た", "[走る]"],
)  # fmt: skip
def test_the_stem_is_what_the_treebanks_mark(phrase):
    assert stem(phrase.replace("[", "").replace("]", "")) == phrase[phrase.index("[") + 1 : phrase.index("]")]


@given(st.text("見捨てたいっますしのな、ーA", min_size=1))
def test_any_phrase_has_a_stem(phrase):
    assert stem(phrase)
