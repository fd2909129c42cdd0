import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_encoders import KINDS
from transformers import AutoTokenizer

from zp_hf.encoding.tokens import PairTemplate, TextTokenizer
from zp_hf.japanese.segmentation import segmenter_for


def load(folder):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    return tokenizer, TextTokenizer(tokenizer, segmenter_for(folder))


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "modernbert"])  # whose tokens are bytes
def test_each_character_points_at_a_token_that_spells_it(encoder, kind, sample):
    tokenizer, tokenize = load(encoder(kind))
    texts = [*sample["test"]["context"], "ｶﾞｲﾄﾞ…　本を  見た。"]
    for text, tokenized in zip(texts, tokenize(texts), strict=True):
        tokens = tokenizer.convert_ids_to_tokens(tokenized.ids[tokenized.char_tokens].tolist())
        start = text.rfind("本を  ") if "…" in text else 0
        assert all(c in token for c, token in zip(text[start:], tokens[start:], strict=True) if c != " "), tokens


@pytest.mark.parametrize("kind", KINDS)
def test_any_text_is_aligned_and_holds_no_special_token(encoder, kind):
    tokenizer, tokenize = load(encoder(kind))
    awkward = st.sampled_from(["[SEP]", "</s>", "<pad>", "ｶﾞ", "㍿", "\0", "\ud800", " ", "\r\n", "が", "👨‍👩‍👧", "##"])

    @given(st.lists(awkward | st.text(max_size=5)).map("".join))
    def check(text):
        (tokenized,) = tokenize([text])
        owners = tokenized.char_tokens.tolist()
        assert len(owners) == len(tokenized.char_ids) == len(text)
        assert owners == sorted(owners) and all(0 <= owner < len(tokenized.ids) for owner in owners)
        assert set(tokenized.ids.tolist()) & set(tokenizer.all_special_ids) <= {tokenizer.unk_token_id}

    check()


@pytest.mark.parametrize("kind", KINDS)
def test_the_pair_template_is_the_tokenizer_s_own(encoder, kind):
    tokenizer, _ = load(encoder(kind))
    template = PairTemplate.of(tokenizer)
    question, context = tokenizer(["見", "本を見た"], add_special_tokens=False)["input_ids"]
    assert (
        template.before + question + template.between + context + template.after
        == tokenizer("見", "本を見た")["input_ids"]
    )


def test_juman_encoders_get_words_in_the_width_that_they_know(encoder):
    for kind, expected in [("nict", ["京都", "大学", "に", "１", "人"]), ("kyoto", ["京都", "大学", "に", "1", "人"])]:
        tokenizer, tokenize = load(encoder(kind))
        tokens = tokenizer.convert_ids_to_tokens(tokenize(["京都大学に1人"])[0].ids.tolist())
        assert [token for token in tokens if token != "▁"] == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ku-nlp/deberta-v2-base-japanese", "juman"),
        ("models/NICT_BERT-base_JapaneseWikipedia_100K/", "juman"),
        ("nlp-waseda/roberta-base-japanese", "juman"),
        ("ku-nlp/deberta-v2-base-japanese-char-wwm", "none"),
        ("ku-nlp/deberta-v3-base-japanese", "none"),
        ("tohoku-nlp/bert-base-japanese-v3", "none"),
        ("models--ku-nlp--deberta-v2-base-japanese", "juman"),
        ("deberta-v2-base-japanese", "juman"),
        ("encoders/deberta-v2-base-japanese", "juman"),
    ],
)
def test_the_segmenter_follows_the_model_s_name(name, expected):
    assert segmenter_for(name) == expected


def test_a_vocabulary_of_spaced_words_shows_a_renamed_kyoto_encoder():
    assert segmenter_for("encoder", ["▁京都", "▁大学", "▁学生", "大学"]) == "juman"
    assert segmenter_for("encoder", ["▁京都", "大学", "学生", "京都"]) == "none"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("filler", ["　", "𩸽", "\0"])
def test_no_token_stands_for_more_than_twenty_characters(encoder, kind, filler):
    (tokenized,) = load(encoder(kind))[1](["姉が" + filler * 1000 + "パンを買った。"])
    assert np.bincount(tokenized.char_tokens).max() <= 20
