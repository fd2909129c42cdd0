"""Read a predicate together with its auxiliaries and endings, as a reader hears one verb."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from zp_hf.japanese.wording import Wording
from zp_hf.japanese.words import LIGHT_VERBS, Word, is_auxiliary
from zp_hf.spans import Predicate

_NEGATIONS = ("ない", "無い", "ぬ", "ず", "まい")
_REQUESTS = ("くださる", "下さる", "ちょうだい", "頂戴", "なさる")


@dataclass
class Verb:
    """The `words` of one `predicate`, and its `tail`. Predicates that a model finds in the tail are `auxiliaries`."""

    predicate: Predicate
    words: list[Word]
    tail: list[Word]
    following: Word | None
    auxiliaries: list[Predicate] = field(default_factory=list)

    @property
    def end(self) -> int:
        return (self.tail or self.words)[-1].end

    @property
    def lemma(self) -> str:
        """The dictionary form: 変更する, 食べる, 静かだ."""
        head = list(takewhile(lambda word: not word.is_function_word, self.words)) or self.words[:1]
        stem = "".join(word.text for word in head[:-1] if not (word.pos == "接頭辞" and head[-1].pos == "動詞"))
        if head[-1].form != "*":
            return stem + head[-1].lemma
        is_verb = self._endings[0].normal in LIGHT_VERBS if self._endings else "サ変可能" in head[-1].tags
        return stem + head[-1].text + ("する" if is_verb else "だ")

    @property
    def _endings(self) -> list[Word]:
        """What follows the head, up to a condition: the ない of なければならない and of かもしれない denies nothing."""
        endings = [word for word in self.words if word.is_function_word] + self.tail
        return list(takewhile(lambda word: word.text not in ("か", "ば"), endings))

    @property
    def is_negated(self) -> bool:
        tail = "".join(word.text for word in self.tail)
        is_duty = any(own in tail for own in ("なければ", "なくては", "なきゃ", "ねば", "ないと")) and (
            tail.endswith(("ない", "ません", "ぬ", "なかった", "でした"))
            or getattr(self.following, "lemma", "") in ("なる", "いける")
        )
        return not is_duty and sum(word.lemma in _NEGATIONS for word in self._endings) % 2 == 1

    @property
    def voice(self) -> str:
        """`active`, `passive`, `causative`, `causative-passive` or `potential`. れる and られる count as passive."""
        lemmas = {word.lemma for word in self._endings}
        forms = {"causative": ("せる", "させる"), "passive": ("れる", "られる")}
        named = "-".join(name for name, own in forms.items() if lemmas.intersection(own))
        return named or ("potential" if self.is_potential else "active")

    @property
    def is_potential(self) -> bool:
        return any(word.is_potential for word in (*self.words, *self.tail[:1]))

    @property
    def is_request(self) -> bool:
        is_last = self.following is None or self.following.tags[1] in ("句点", "括弧閉")
        if is_last and [word.text for word in self.tail[-2:]] in (["て", "ね"], ["で", "ね"], ["て", "よ"]):
            return True
        return any(word.form == "命令形" or word.lemma in _REQUESTS for word in (*self.words, *self.tail))

    @property
    def is_question(self) -> bool:
        return any(word.text == "か" for word in self.tail) or getattr(self.following, "text", "") in ("？", "?")

    @property
    def is_copular(self) -> bool:
        return self.words[-1].is_nominal and not any(word.normal in LIGHT_VERBS for word in self.tail[:1])

    @property
    def is_attributive(self) -> bool:
        """Whether a noun follows that it describes."""
        after, last = self.following, (self.tail or self.words)[-1]
        is_noun = after is not None and (after.is_nominal or after.pos in ("接頭辞", "形状詞", "連体詞"))
        return is_noun and last.form in ("連体形", "終止形")


def verbs_of(predicates: Sequence[Predicate], wording: Wording) -> list[Verb]:
    """Give the verbs of one sentence."""
    verbs: list[Verb] = []
    for predicate in predicates:
        if verbs and predicate.start < verbs[-1].end:
            verbs[-1].auxiliaries.append(predicate)
        elif own := wording.within(predicate):
            words, first = wording.around(predicate.start)
            if first and words[first - 1].text in ("て", "で") and is_auxiliary(words[first - 1], own[0]):
                continue  # its verb was not found
            start = end = first + len(own)
            if _parts_from_can(own[-1], words[start : start + 2]):
                start, end = start + 1, start + 2  # the tail opens with できる, not with the particle
            while end < len(words) and _goes_on(words[end - 1], words[end]):
                end += 1
            verbs.append(Verb(predicate, own, words[start:end], words[end] if end < len(words) else None))
    return verbs


def _parts_from_can(head: Word, after: Sequence[Word]) -> bool:
    """Whether a particle stands between a noun and its できる, as in 郵送もできる, which is one verb all the same."""
    return "サ変可能" in head.tags and len(after) > 1 and after[0].text in ("も", "は") and after[1].normal == "出来る"


def _goes_on(before: Word, word: Word) -> bool:
    if word.tags[1] == "格助詞" or (
        word.tags[1] == "係助詞" and before.text not in ("て", "で", "じゃ") and before.form == "*"
    ):
        return False
    is_denial = before.text in ("は", "も") and word.lemma in ("ない", "ある", "なる", "いける", "いる", "おる")
    return word.is_function_word or word.pos == "接尾辞" or is_auxiliary(before, word) or is_denial
