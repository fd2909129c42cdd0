"""Write what is left out back into the text. A wrong insertion is worse than none, so every doubt gives none."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from zp_hf.annotation import Annotation, index_at, span_at
from zp_hf.errors import ZpError
from zp_hf.japanese.naming import SELF_NAMES, Names
from zp_hf.japanese.placing import Clause
from zp_hf.japanese.set_phrases import SET_PHRASE
from zp_hf.japanese.verbs import Verb, verbs_of
from zp_hf.japanese.wording import Wording
from zp_hf.japanese.words import phrase_start
from zp_hf.prose.rows import ITEM_NUMBER
from zp_hf.schema import BRIDGING, Case, Exophor, PronounType, Role
from zp_hf.spans import Argument, Mention, Noun, Predicate, Sentence, Span

THRESHOLD = 0.92
"""The least score of an insertion, for a model that has no calibration."""
PARTICLES: dict[str, str] = {Case.NOMINATIVE: "が", Case.DATIVE: "に", Case.ACCUSATIVE: "を"}
"""In the order in which they are written."""
KINDS = ("person", "subject", "object", "dative", "bridging", "gloss")
"""Each kind of insertion has its own threshold."""
SAME = "="
"""The case of a gloss."""

_OTHER_KINDS: dict[str, str] = {Case.ACCUSATIVE: "object", Case.DATIVE: "dative"}
_REFERRING = {PronounType.PRO, PronounType.SPEAKER, PronounType.HEARER}
_DEMONSTRATIVES = ("それ", "これ", "あれ", "そこ", "あそこ", "そちら", "そっち")
_NOT_COMMON = {"固有名詞", "数詞", "代名詞", "副詞可能"}
_NUMBERED = re.compile(rf"[ \t　]*(?:{ITEM_NUMBER})")
_LONGEST_SENTENCE = 1000  # characters. A longer one is no prose, and placing takes the square of its length.


@dataclass(frozen=True, slots=True)
class Insertion:
    """`text` goes before the character at `offset` of the unchanged text. It spells `argument` of `predicate`.

    For the `kind` bridging, that is a noun. For a gloss it is the pronoun, and the argument has the case `=`.
    """

    offset: int
    text: str
    predicate: Predicate | Mention
    argument: Argument
    kind: str


def find_insertions(
    document: Annotation, threshold: float | None, given: Mapping[Exophor, str | None], people: bool
) -> list[Insertion]:
    """List what to insert, in the order of the restored text."""
    if document.predicates and all(predicate.arguments is None for predicate in document.predicates):
        raise ZpError("this document has no arguments to restore. Analyse it with a model that was trained on them.")
    calibrated = dict.fromkeys(KINDS, THRESHOLD) | (document.thresholds or {})
    least = calibrated if threshold is None else dict.fromkeys(KINDS, threshold)
    impersonal = {kind: score for kind, score in least.items() if kind != "person"}
    names = Names(document, wording := Wording(document), given)
    nouns, pronouns = defaultdict(list), defaultdict(list)
    for noun in document.nouns or ():
        nouns[index_at(document.sentences, noun.end - 1)].append(noun)
    for mention in (own for entity in document.entities or () for own in entity.mentions[1:]):
        pronouns[index_at(document.sentences, mention.end - 1)].append(mention)
    insertions: list[Insertion] = []
    for number, (sentence, predicates) in enumerate(document.by_sentence()):
        if not sentence.heading and sentence.end - sentence.start <= _LONGEST_SENTENCE:
            is_personal = people and sentence.cell is None and not _is_step(document.text, sentence)
            writer = _Writer(sentence, wording, names, least if is_personal else impersonal)
            for mention in pronouns[number]:
                writer.add_gloss(mention)
            writer.add_arguments(predicates)
            for noun in nouns[number]:
                writer.add_bridging(noun)
            insertions += writer.insertions
    return sorted(insertions, key=lambda own: (own.offset, own.kind != "gloss", own.kind == "bridging"))


def insert(text: str, insertions: Sequence[Insertion], within: Span | None = None) -> str:
    """Give the text, or a part of it, with the insertions. Those are in order, and lie in that part."""
    edges = [within.start if within else 0, *(own.offset for own in insertions), within.end if within else len(text)]
    added = [*(insertion.text for insertion in insertions), ""]
    return "".join(text[start:end] + words for start, end, words in zip(edges, edges[1:], added, strict=False))


def restored_turns(document: Annotation, insertions: Sequence[Insertion]) -> list[dict[str, str]]:
    """Give each turn as a message, with its own insertions."""
    by_turn, messages = defaultdict(list), []
    for insertion in insertions:
        by_turn[span_at(document.turns or (), insertion.predicate.end - 1)].append(insertion)
    for turn in document.turns or ():
        names = {"role": turn.speaker} if turn.role is None else {"role": turn.role, "name": turn.speaker}
        messages.append(names | {"content": insert(document.text, by_turn[turn], turn)})
    return messages


def restorable(argument: Argument, sentence: Span) -> bool:
    """Whether an argument is something definite that the sentence leaves out."""
    is_outside = argument.exophor in SELF_NAMES if argument.end is None else argument.end <= sentence.start
    return argument.omitted and argument.case in PARTICLES and is_outside


class _Writer:
    """Gathers the insertions of one sentence, which gets each name once. `least` has the kinds that are wanted."""

    def __init__(self, sentence: Sentence, wording: Wording, names: Names, least: Mapping[str, float]) -> None:
        self._sentence, self._wording, self._names, self._least = sentence, wording, names, least
        self.insertions: list[Insertion] = []

    def _is_wanted(self, kind: str, score: float | None) -> bool:
        return kind in self._least and (score is None or score >= self._least[kind])

    @cached_property
    def _set_phrases(self) -> list[Span]:
        return self._wording.find(SET_PHRASE, self._sentence)

    def _add(self, kind: str, head: Predicate | Mention, found: Argument, offset: int | None, form: str) -> bool:
        """`form` has a place for the name. Say whether it was written."""
        argument = self._names.preferred(found)
        if offset is None or not (name := self._names.of(argument, head.end - 1)):
            return False
        is_set = any(own.start < offset < own.end or own.start < head.end <= own.end for own in self._set_phrases)
        said = " ".join([self._wording.plain(self._sentence), *(own.text for own in self.insertions)])
        if is_set or re.search(re.escape(name) + ("[はもがをに]" if argument.exophor else ""), said):
            return False
        self.insertions.append(Insertion(offset, form.format(name), head, argument, kind))
        return True

    def add_arguments(self, predicates: Sequence[Predicate]) -> None:
        """A subject that nested clauses share is written once, for the outermost."""
        if not (wanted := {p.start: own for p in predicates if (own := list(self._missing(p)))}):
            return
        verbs, words = verbs_of(predicates, self._wording), self._wording.around(self._sentence.start)[0]
        for verb in sorted(verbs, key=lambda own: ((own.predicate.clause or self._sentence).start, -own.end)):
            clause, earliest = Clause(words, verbs, verb), 0
            takes_topic = verb.predicate.start in wanted and clause.takes_topic()
            for kind, argument in wanted.get(verb.predicate.start, ()):
                is_topic = takes_topic and _suits_topic(verb, argument)
                word = None if _goes_unsaid(verb, argument) else clause.place(argument, is_topic)
                if word and (offset := self._wording.before(word)) is not None:
                    form, offset = "{}は" if is_topic else "{}" + PARTICLES[argument.case], max(earliest, offset)
                    if self._add(kind, verb.predicate, argument, offset, form):
                        takes_topic, earliest = takes_topic and not is_topic, offset

    def _missing(self, predicate: Predicate) -> Iterator[tuple[str, Argument]]:
        for case in PARTICLES:
            argument = next((own for own in predicate.arguments or () if own.case == case), None)
            if argument and restorable(argument, self._sentence) and _has_gap(predicate, argument):
                kind = _OTHER_KINDS.get(case) or ("person" if argument.exophor else "subject")
                if self._is_wanted(kind, argument.score) and ("person" in self._least or not argument.exophor):
                    yield kind, argument

    def add_bridging(self, noun: Noun) -> None:
        """Say what a common noun belongs to, unless something already describes it."""
        found = next((own for own in noun.arguments or () if own.case == BRIDGING), None)
        if found and found.end and found.end <= self._sentence.start and self._is_wanted("bridging", found.score):
            words, last = self._wording.around(noun.end - 1)
            is_common = words[last].is_nominal and _NOT_COMMON.isdisjoint(words[last].tags)
            before = words[first - 1] if (first := phrase_start(words, last)) else None
            is_described = before and (before.text == "の" or before.pos == "連体詞" or before.form == "連体形")
            if is_common and not is_described:
                self._add("bridging", noun, found, self._wording.before(words[first]), "{}の")

    def add_gloss(self, mention: Mention) -> None:
        """Say what a demonstrative stands for, if an earlier sentence names that."""
        if self._is_wanted("gloss", mention.score) and self._wording.plain(mention) in _DEMONSTRATIVES:
            words, index = self._wording.around(mention.start)
            named = self._names.preferred(Argument(SAME, True, mention.start, mention.end, score=mention.score))
            if named.end and named.end <= self._sentence.start and words[index].end == mention.end:
                self._add("gloss", mention, named, self._wording.after(words[index]), "（{}）")


def _is_step(text: str, sentence: Span) -> bool:
    """A numbered item that says what is done, as 電源を入れます does, instructs whoever reads it."""
    start = max(0, sentence.start - _LONGEST_SENTENCE)
    line = max(start, text.rfind("\n", start, sentence.start) + 1)
    return bool(_NUMBERED.match(text, line)) and text[sentence.start : sentence.end].rstrip("。．").endswith("ます")


def _has_gap(predicate: Predicate, argument: Argument) -> bool:
    """The zero pronouns tell a real gap from a shared subject, a relative clause's gap, an expletive or a generic.

    A shared subject that is the author or the reader is unsaid in the other clause too, so it counts as a gap.
    """
    if predicate.zero_pronouns is None:
        return True
    is_subject = argument.case == Case.NOMINATIVE
    types = {pronoun.type for pronoun in predicate.zero_pronouns if (pronoun.role == Role.SUBJECT) == is_subject}
    return types <= _REFERRING and bool(types or argument.exophor or not is_subject)


def _goes_unsaid(verb: Verb, argument: Argument) -> bool:
    """No writer names the people of a request, of asking what is possible, or of introducing oneself."""
    is_introduction = verb.is_copular and ("固有名詞" in verb.words[-1].tags or verb.words[-1].text == "者")
    return bool(argument.exophor) and (verb.is_request or is_introduction or (verb.is_potential and verb.is_question))


def _suits_topic(verb: Verb, argument: Argument) -> bool:
    """An object is the topic of what can be done with it, and what is wanted or liked keeps its が."""
    if argument.case == Case.NOMINATIVE:
        has_owner = any(own.case == Case.SECOND_NOMINATIVE for own in verb.predicate.arguments or ())
        return verb.is_question or verb.is_potential or not has_owner or bool(argument.exophor)
    return argument.case == Case.ACCUSATIVE and verb.is_potential
