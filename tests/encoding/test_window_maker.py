import pytest
import torch
from helpers import tensors
from hypothesis import given
from hypothesis import strategies as st

import zp_hf
from zp_hf.japanese.sentences import split_sentences
from zp_hf.models.loading import load_for_training
from zp_hf.spans import Predicate

FILLER, LONG = "すぐ食べた。", "佐藤さんも" + "パンを" * 9 + "見た。"


@pytest.fixture(scope="module")
def analyzer(encoder):
    model, tokenizer = load_for_training(encoder("modernbert"), architecture=zp_hf.ZeroPronounAnalyzer, overlap=8)
    model.config.context_length = 96
    return model.eval(), model.processor(tokenizer)


def document_of(text):
    return zp_hf.Document(None, text, split_sentences(text), [Predicate(len(text) - 4, len(text) - 2, text[-4:-2])])


def read_in(window):
    return [(excerpt.document.text_of(piece.span), piece.is_context) for excerpt, piece, _ in window.placed()]


@pytest.mark.parametrize(("between", "carried"), [(20, ["佐藤さんも来た。", "店は静かだ。"]), (60, [])])
def test_the_last_sentences_to_name_a_person_and_a_topic_are_carried_within_reach(analyzer, between, carried):
    text = "鈴木さんは来た。佐藤さんも来た。店は静かだ。" + FILLER * between
    last = analyzer[1].windows([document_of(text)])[0][-1]
    assert [own for own in read_in(last) if own[0] != FILLER] == [(sentence, True) for sentence in carried]


@given(st.lists(st.sampled_from([FILLER, "姉が来た。", "店は静かだ。", LONG]), min_size=1))
def test_each_sentence_is_answered_for_once_and_windows_keep_the_order_of_the_text(analyzer, sentences):
    windows = analyzer[1].windows([document_of("".join(sentences * 4))])[0]
    assert [text for window in windows for text, is_context in read_in(window) if not is_context] == sentences * 4
    for window in windows:
        assert (offsets := window.excerpts[0].offsets().tolist()) == sorted(set(offsets))


def test_a_packed_document_offers_no_antecedent_to_another(analyzer):
    model, processor = analyzer
    (window,) = processor.training_windows([document_of("姉が来た。" + FILLER)] * 2)
    logits = model(**tensors(processor, [window]))["argument_logits"][0, :, 0, 4:]
    allowed = [row.nonzero().flatten().tolist() for row in logits > torch.finfo(logits.dtype).min]
    assert allowed == [[*range(7), 9, 10], [*range(11, 18), 20, 21]]
