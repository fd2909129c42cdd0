from zp_hf import Document
from zp_hf.japanese.fitting import fitted
from zp_hf.japanese.sentences import split_sentences
from zp_hf.spans import Argument, Predicate


def test_predicates_and_phrases_are_fitted_to_whole_words():
    text = "経理の山本が Green Tea を２グラム集めた。"

    def span(words):
        return text.index(words), text.index(words) + len(words), words

    arguments = [Argument("ガ", False, *span("本")), Argument("ヲ", False, *span(" Green Tea "))]
    predicates = [Predicate(*span("経")), Predicate(*span("ム集め"), arguments=arguments)]
    document = Document(None, text, split_sentences(text), predicates)
    (predicate,) = fitted(document, given=False).predicates
    assert [own.text for own in (predicate, *predicate.arguments)] == ["集め", "山本", "Green Tea"]
    assert [own.text for own in fitted(document, given=True).predicates] == ["経", "ム集め"]


def test_a_polite_prefix_alone_is_no_predicate():
    text = "ご購入をお待ちします。"
    document = Document(None, text, split_sentences(text), [Predicate(0, 1, "ご"), Predicate(4, 7, "お待ち")])
    assert [own.text for own in fitted(document, given=False).predicates] == ["お待ち"]
