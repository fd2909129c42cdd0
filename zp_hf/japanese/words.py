"""Split text into Sudachi's short words, and tell what each does in its phrase."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from threading import get_ident
from typing import Any, NamedTuple

from sudachipy import Dictionary

_CHUNK = re.compile(r".{1,1000}(?:(?<=[、。，．\s])|\Z)|.{1,1000}", re.DOTALL)  # Sudachi refuses long input
_FUNCTION_WORDS = ("助詞", "助動詞")
LIGHT_VERBS = ("為る", "出来る", "致す", "下さる", "頂く", "為さる")
"""The normal spellings of the verbs that make a verb of a noun."""
_NOMINAL = ("名詞", "代名詞", "接尾辞")
_NO_OPENERS = (*_FUNCTION_WORDS, "接尾辞", "補助記号", "空白")


class Word(NamedTuple):
    """A word with its `normal` spelling, and UniDic's tags:
    four levels of part of speech, and the kind and form of its conjugation."""

    start: int
    end: int
    text: str
    lemma: str
    normal: str
    tags: tuple[str, ...]

    @property
    def pos(self) -> str:
        return self.tags[0]

    @property
    def form(self) -> str:
        """Such as 連用形, or * if it does not conjugate."""
        return self.tags[5].partition("-")[0]

    @property
    def is_function_word(self) -> bool:
        return self.tags[0] in _FUNCTION_WORDS

    @property
    def is_nominal(self) -> bool:
        return self.tags[0] in _NOMINAL and self.tags[5] == "*"

    @property
    def is_potential(self) -> bool:
        """Whether it is できる, or a form such as 読める, whose normal spelling is the plain verb's."""
        is_derived = self.tags[4].startswith("下一段") and self.lemma[-2:] != self.normal[-2:]
        return self.normal == "出来る" or (is_derived and self.normal[-2:-1] not in "えけげせてねべめれ")

    @property
    def is_comma(self) -> bool:
        return self.tags[1] == "読点"


def split_words(text: str) -> list[Word]:
    """Give the words of a text, spaces and marks included."""
    return [_word(text, start, end, own) for start, end, own in _morphemes(text)]


def word_around(text: str, offset: int) -> Word | None:
    """Give the one word that holds a character. That is quicker than describing all."""
    return next((_word(text, start, end, own) for start, end, own in _morphemes(text) if start <= offset < end), None)


def word_edges(text: str) -> list[int]:
    """Give the offsets where words start, and then the text's length."""
    return [*(start for start, _, _ in _morphemes(text)), len(text)]


def _morphemes(text: str) -> Iterator[tuple[int, int, Any]]:
    for chunk in _CHUNK.finditer(text.encode(errors="replace").decode()):
        at = chunk.start()
        for own in _tokenizer(get_ident()).tokenize(chunk[0]):
            if (start := own.begin()) < (end := own.end()):
                yield at + start, at + end, own


def _word(text: str, start: int, end: int, own: Any) -> Word:
    return Word(start, end, text[start:end], own.dictionary_form(), own.normalized_form(), own.part_of_speech())


@lru_cache(maxsize=16)
def _tokenizer(thread: int) -> Any:
    """Threads cannot share one."""
    return _dictionary().tokenizer("A")


@cache
def _dictionary() -> Dictionary:
    return Dictionary(dict="core")


def is_auxiliary(before: Word, word: Word) -> bool:
    """Whether a verb or an adjective only adds to the word before it, as in 確認する, 見ている and 静かではない."""
    if word.tags[1] == "助動詞語幹":
        return True
    if word.tags[1] != "非自立可能":
        return False
    if before.pos in ("名詞", "形状詞", "接尾辞", "副詞") and before.form == "*":
        return word.normal in LIGHT_VERBS
    return before.form == "連用形" or (before.tags[1] == "接続助詞" and before.text in ("て", "で"))


def opens_phrase(words: Sequence[Word], index: int) -> bool:
    """Whether a phrase starts here: a content word with all that is bound to it, and the brackets around that."""
    word = words[index]
    if word.pos in _NO_OPENERS and word.tags[1] != "括弧開":
        return False
    is_spaced = index > 1 and words[index - 1].pos == "空白"
    if not index or (before := words[index - 1 - is_spaced]).is_comma:
        return True
    if before.tags[1] == "括弧開":
        return before.text in "「『"
    if (
        before.pos == "接頭辞"
        or is_auxiliary(before, word)
        or (before.form == "連用形" and word.pos == "動詞" == before.pos)
    ):
        return False
    if before.is_nominal or before.pos in ("記号", "形状詞") or before.text in "・-‐/／.=＝〜～":
        is_adverb = "副詞可能" in before.tags or (is_spaced and not (before.text + word.text).isascii())
        return is_adverb or word.pos in ("動詞", "形容詞", "副詞", "連体詞", "代名詞", "接続詞")
    return True


def phrase_start(words: Sequence[Word], index: int) -> int:
    """Find the first word of the phrase that a word is in."""
    while index and not opens_phrase(words, index):
        index -= 1
    return index


def ends_sentence(word: Word) -> bool:
    """Whether a sentence may end with this word, though no stop follows."""
    return word.form in ("終止形", "連体形", "命令形", "意志推量形") or word.tags[1] == "終助詞" or word.pos == "感動詞"
