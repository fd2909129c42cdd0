"""Choose where in its clause an omitted argument goes, and the particle that marks it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from zp_hf.annotation import index_at
from zp_hf.japanese.verbs import Verb
from zp_hf.japanese.words import Word, opens_phrase, phrase_start
from zp_hf.schema import Case
from zp_hf.spans import Argument

_LINK = re.compile("で[もは]|それ(?:では?|から)|そこで|(?:だ|です)から|ところ[でが]|すると|じゃあ")
_OPENING_LENGTH = 8  # characters of a time or a like opening that a comma sets off
_COORDINATING = ("が", "けど", "けれど", "し")


@dataclass(frozen=True)
class Clause:
    """One `verb` among all the `verbs` and `words` of its sentence."""

    words: Sequence[Word]
    verbs: Sequence[Verb]
    verb: Verb

    def _index(self, offset: int) -> int:
        return max(0, index_at(self.words, offset))

    def _head(self) -> int:
        """Find where the verb's own phrase starts."""
        return phrase_start(self.words, self._index(self.verb.predicate.start))

    def _first(self) -> int:
        """Find where the clause starts, within any quotation and after any label."""
        clause, depth = self.verb.predicate.clause, 0
        first = self._index(clause.start) if clause else 0
        for index in range(self._head() - 1, first - 1, -1):
            word = self.words[index]
            depth += (word.tags[1] == "括弧閉") - (word.tags[1] == "括弧開")
            is_label = word.text in ("：", ":", "】") and not self.words[index + 1].text.isdigit()
            is_list_number = word.text in (")", "）") and index == 1 and self.words[0].text.isdigit()
            if depth < 0 or is_label or is_list_number:
                return index + 1
        return first

    def place(self, argument: Argument, is_topic: bool) -> Word | None:
        """Give the word after connectives, adverbial clauses with other arguments, and what should come first."""
        head = self._head()
        index = self._past_opening(min(self._first(), head), head)
        for other in self.verbs:
            end = self._index(other.end - 1) + 1
            if self.words[index].start < other.end and end <= head and self._depth(index, end) == 0:
                if other.is_attributive or self.words[end].tags[1] == "格助詞":
                    is_verb = other.words[-1].pos == "動詞" or bool(other.tail and other.tail[0].pos == "動詞")
                    index = head if is_verb and argument.case != Case.NOMINATIVE else index
                elif not _shares_subject(other, argument):
                    index = end
        stated = {a.end for a in self.verb.predicate.arguments or () if a.case == Case.NOMINATIVE}
        for own in range(index, head):  # a topic and a stated subject come first
            is_subject = self.words[own].text in ("が", "も") and self.words[own - 1].end in stated
            comes_first = is_subject or (_is_topic(self.words[own]) and not is_topic)
            index = own + 1 if comes_first and self._depth(index, own) == 0 else index
        return next((self.words[own] for own in range(index, head + 1) if opens_phrase(self.words, own)), None)

    def _past_opening(self, index: int, head: int) -> int:
        while True:
            spelt, count = "", 0
            for length, word in enumerate(self.words[index : min(head, index + _OPENING_LENGTH)], 1):
                spelt += word.text
                is_link = _LINK.fullmatch(spelt) or (length == 1 and word.pos in ("接続詞", "感動詞", "空白"))
                # After a plain noun, a comma may part the items of a list.
                is_set_off = word.is_comma and (length == 1 or not _is_plain_noun(self.words[index + length - 2]))
                if is_link or (is_set_off and len(spelt) <= _OPENING_LENGTH):
                    count = length
                if word.is_comma or word.form != "*" or word.text in ("を", "が") or word.tags[1] == "括弧開":
                    break
            if not count:
                return index
            index += count

    def _depth(self, start: int, end: int) -> int:
        return sum((word.tags[1] == "括弧開") - (word.tags[1] == "括弧閉") for word in self.words[start:end])

    def takes_topic(self) -> bool:
        """Whether は suits it: it is a main clause, or coordinated with one, and has no topic yet."""
        verb, first, last = self.verb, self._first(), self._index(self.verb.end - 1)
        marked = (before for before, word in pairwise(self.words[first : self._head()]) if _is_topic(word))
        # The は of a time or a place, or in a question, only sets its phrase off, and may follow a topic.
        has_topic = any(map(_is_plain_noun, marked)) and not verb.is_question
        if verb.is_attributive or has_topic:
            return False
        is_last = verb is self.verbs[-1] or getattr(verb.following, "text", "") in "」』。！？!?"
        return is_last or self.words[last].text in _COORDINATING


def _is_plain_noun(word: Word) -> bool:
    return word.is_nominal and "副詞可能" not in word.tags


def _is_topic(word: Word) -> bool:
    return word.text == "は" and word.pos == "助詞"


def _shares_subject(other: Verb, argument: Argument) -> bool:
    subjects = other.predicate.by_case().get(Case.NOMINATIVE, [])
    same = any((subject.exophor, subject.text) == (argument.exophor, argument.text) for subject in subjects)
    return argument.case == Case.NOMINATIVE and same
