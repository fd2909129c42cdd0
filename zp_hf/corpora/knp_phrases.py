"""Find in a KNP base phrase the word that the treebanks would call its predicate, or the phrase that a reader names."""

from collections.abc import Sequence

from rhoknp import BasePhrase, Morpheme

from zp_hf.schema import PredicateKind
from zp_hf.spans import Span

# Juman keeps these endings in the word, and the treebanks make them words of their own.
_ENDING_LENGTHS = {
    "タ形": 1,
    "タ系連用テ形": 1,
    "タ系連用タリ形": 2,
    "タ系条件形": 2,
    "タ系推量形": 3,
    "タ系連用チャ形": 2,
    "基本条件形": 1,
}
_PREDICATIVE = {"動詞", "形容詞", "判定詞", "動詞性接尾辞", "形容詞性述語接尾辞", "形容詞性名詞接尾辞"}
_FUNCTION_WORDS = {"助詞", "特殊", "判定詞", "助動詞", "接続詞"}


def find_predicate(phrase: BasePhrase) -> tuple[Span, PredicateKind] | None:
    """Give the head word, with offsets into the sentence, if the phrase is a verb, adjective or nominal predicate.

    The corpora do not mark predicates. This stands for KNP's 用言 feature, and uses it where a file has it.
    """
    words = [word for word in phrase.morphemes if word.pos not in ("接頭辞", "特殊")]
    if not words or not ("用言" in phrase.features or _is_predicative(phrase, words)):
        return None
    head = words[0]
    span = _span(head, head)
    if head.pos == "形容詞" and not head.conjtype.startswith("イ"):
        return Span(span.start, _end_without_copula(head)), PredicateKind.NA_ADJECTIVE
    if head.pos in ("動詞", "形容詞"):
        stem = Span(span.start, max(span.start + 1, span.end - _ENDING_LENGTHS.get(head.conjform, 0)))
        return stem, PredicateKind.VERB if head.pos == "動詞" else PredicateKind.I_ADJECTIVE
    if any(word.pos == "動詞" for word in words):
        return span, PredicateKind.VERB
    if (last := _last_noun(words)).conjtype.startswith("ナ"):  # 本格的な
        return Span(span.start, _end_without_copula(last)), PredicateKind.NA_ADJECTIVE
    return _span(head, last), PredicateKind.NOMINAL


def _end_without_copula(adjective: Morpheme) -> int:
    return min(adjective.span[1], adjective.span[0] + max(1, len(adjective.lemma) - 1))


def _is_predicative(phrase: BasePhrase, words: Sequence[Morpheme]) -> bool:
    if phrase is not phrase.phrase.base_phrases[-1] and not any(word.pos == "動詞" for word in words):
        return False  # a part of a compound noun
    if any({word.pos, word.subpos} & _PREDICATIVE for word in words):
        return not (words[0].conjform == "語幹" and words[-1].pos == "助詞")  # 安全を is a noun
    # A bare noun that ends a clause, as in 武将。 or 設立、
    has_subject = any(tag.type in ("ガ", "判ガ") for tag in phrase.rel_tags)
    return has_subject and words[-1].pos != "助詞" and (phrase.parent is None or phrase.morphemes[-1].subpos == "読点")


def is_noun(phrase: BasePhrase, kind: PredicateKind | None) -> bool:
    """Stands for KNP's 体言 feature, and uses it where a file has it. `kind` is the phrase's, as a predicate."""
    head = _last_noun(phrase.morphemes)
    is_nominal = head.pos in ("名詞", "接尾辞", "未定義語", "形容詞") or head.subpos == "名詞形態指示詞"
    return "体言" in phrase.features or (is_nominal and kind in (None, PredicateKind.NOMINAL))


def is_event_noun(phrase: BasePhrase, kind: PredicateKind | None) -> bool:
    """Stands for the feature 非用言格解析: a noun that is no predicate, but is made from a verb or an adjective."""
    words = (word for word in phrase.morphemes if word.pos not in _FUNCTION_WORDS)
    is_derived = any(word.subpos == "サ変名詞" or word.pos == "形容詞" for word in words)
    return "非用言格解析" in phrase.features or (is_derived and kind is None and "体言" not in phrase.features)


def find_noun_phrase(phrase: BasePhrase) -> Span:
    """Give the compound or name that the phrase heads, without particles, with offsets into the sentence.

    A formal noun such as こと names nothing alone, so it takes in the clause before it.
    """
    last = _last_noun(phrase.morphemes)
    first = phrase.phrase.morphemes[0]
    if last.subpos == "形式名詞":
        first = _leftmost(phrase).morphemes[0]
    for entity in phrase.sentence.named_entities:
        if entity.morphemes[0].index < first.index <= entity.morphemes[-1].index:
            first = entity.morphemes[0]
    words = phrase.sentence.morphemes[first.index : last.index + 1]
    opened: list[int] = []
    start = 0
    for index, word in enumerate(words):
        if word.subpos == "括弧始":
            opened.append(index)
        elif word.subpos == "括弧終" and opened:
            opened.pop()
        elif word.subpos == "括弧終":
            start = index + 1
    words = words[max(start, opened[-1] + 1 if opened else 0) :] or [last]
    return _span(next((word for word in words if word.pos != "特殊" or word.subpos == "括弧始"), last), last)


def asking_form(phrase: BasePhrase) -> str:
    """Spell a predicate for a question: its whole bunsetsu, without punctuation at either end."""
    words = [word for word in phrase.phrase.morphemes if word.pos != "特殊"] or phrase.morphemes
    span = _span(words[0], words[-1])
    return phrase.sentence.text[span.start : span.end]


def extent(phrase: BasePhrase) -> Span:
    """Give the whole base phrase, with offsets into the sentence."""
    return _span(phrase.morphemes[0], phrase.morphemes[-1])


def _last_noun(words: Sequence[Morpheme]) -> Morpheme:
    """Find the end of the content words, before any particle, copula or comma that follows them."""
    last = None
    for word in words:
        if word.pos not in _FUNCTION_WORDS:
            last = word
        elif last is not None and (word.pos != "特殊" or word.subpos == "読点"):
            break
    return last or words[0]


def _leftmost(phrase: BasePhrase) -> BasePhrase:
    while earlier := [child for child in phrase.children if child.index < phrase.index]:
        phrase = earlier[0]
    return phrase


def _span(first: Morpheme, last: Morpheme) -> Span:
    return Span(first.span[0], last.span[1])
