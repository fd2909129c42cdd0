"""Write omitted arguments back into the text. A wrong insertion is worse than none, so every doubt gives none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from zp_hf.annotation import Annotation
from zp_hf.errors import ZpError
from zp_hf.japanese.naming import SELF_NAMES, Names
from zp_hf.schema import Case, Exophor, PronounType, Role
from zp_hf.spans import Argument, Predicate, Span

THRESHOLD = 0.92
"""The least score of an argument that is written back. `benchmarks/restoration_threshold.py` shows the choice."""
PARTICLES: dict[str, str] = {Case.NOMINATIVE: "が", Case.ACCUSATIVE: "を", Case.DATIVE: "に"}

_REFERRING = {PronounType.PRO, PronounType.SPEAKER, PronounType.HEARER}
# The treebanks make a predicate of いただく in 送っていただく, but a reader hears one verb.
_AUXILIARY = re.compile("(?<=[てで])(?:いただ|頂|くださ|下さ|くれ|もら|貰)")
_LEAD_IN = re.compile(
    r"[\s・●■◆※]*(?:(?:そして|しかし|だから|それで|それから|ところが|ところで|けれども?|ただし|すると|つまり|さらに)[、，]?"
    r"|(?:また|でも|ただ|なお|さて|では|そこで|一方|はい|いいえ|ええ|ああ)[、，])?\s*"
)
_OPENING = re.compile(r"[「『（(][^」』）)]*")
# What joins a clause to the next as an adverb does, where a relative clause would have its noun.
_JOINT = re.compile(
    r"[ぁ-ゖ]{0,5}[、，]|(?:ので|から|のに|けれども?|けど|ながら)|(?<=[てでばら、，])(?![ぁ-ゖ]{1,5}[、，]|[はもの])"
)


@dataclass(frozen=True, slots=True)
class Insertion:
    """`text` goes before the character at `offset` of the unchanged text. It spells `argument` of `predicate`."""

    offset: int
    text: str
    predicate: Predicate
    argument: Argument


def find_insertions(document: Annotation, threshold: float, author: str | None, reader: str | None) -> list[Insertion]:
    """List what to insert, in the order of the restored text."""
    if document.predicates and all(predicate.arguments is None for predicate in document.predicates):
        raise ZpError("this document has no arguments to restore. Analyse it with a model that was trained on them.")
    names = Names(document, {Exophor.AUTHOR: author, Exophor.READER: reader})
    insertions = []
    for sentence, predicates in document.by_sentence():
        text, met = document.text_of(sentence), set()
        # A subject that nested clauses share is written once, for the outermost.
        for predicate in sorted(predicates, key=lambda p: ((p.clause or sentence).start, -(p.clause or p).end)):
            if _AUXILIARY.match(document.text, predicate.start):
                continue
            for argument in _missing(predicate, sentence, threshold):
                if (name := names.of(argument, predicate.start)) and name not in met:
                    met.add(name)
                    if not re.search(re.escape(name) + "[はもがをに]", text):
                        offset = _place(document.text, sentence, predicates, predicate, argument)
                        insertions.append(Insertion(offset, name + PARTICLES[argument.case], predicate, argument))
    return sorted(insertions, key=lambda insertion: insertion.offset)


def insert(text: str, insertions: Sequence[Insertion]) -> str:
    """Give the text with the insertions, which are in order."""
    edges = [0, *(insertion.offset for insertion in insertions), len(text)]
    added = [*(insertion.text for insertion in insertions), ""]
    return "".join(text[start:end] + words for start, end, words in zip(edges, edges[1:], added, strict=False))


def restorable(argument: Argument, sentence: Span) -> bool:
    """Whether an argument is something definite that the sentence leaves out."""
    is_outside = argument.exophor in SELF_NAMES if argument.end is None else argument.end <= sentence.start
    return argument.omitted and argument.case in PARTICLES and is_outside


def _missing(predicate: Predicate, sentence: Span, threshold: float) -> Iterator[Argument]:
    for case, arguments in predicate.by_case().items():
        is_missing = arguments and restorable(arguments[0], sentence) and _has_gap(predicate, case)
        if is_missing and (arguments[0].score is None or arguments[0].score >= threshold):
            yield arguments[0]


def _has_gap(predicate: Predicate, case: str) -> bool:
    """The zero pronouns tell a real gap from a shared subject, a relative clause's gap, an expletive or a generic."""
    if predicate.zero_pronouns is None:
        return True
    is_subject = case == Case.NOMINATIVE
    types = {pronoun.type for pronoun in predicate.zero_pronouns if (pronoun.role == Role.SUBJECT) == is_subject}
    return types <= _REFERRING and (bool(types) or not is_subject)


def _place(text: str, sentence: Span, predicates: Sequence[Predicate], predicate: Predicate, argument: Argument) -> int:
    """Go to the start of the clause's own words: past a connective, and past adverbial clauses with other arguments."""
    clause = predicate.clause or sentence
    offset = clause.start + bool(_OPENING.fullmatch(text, clause.start, predicate.start))
    offset = lead_in.end() if (lead_in := _LEAD_IN.match(text, offset, predicate.start)) else offset
    for other in predicates:
        inner = other.clause or other
        if offset <= inner.start and inner.end <= predicate.start and not _shares_subject(other, argument):
            joint = _JOINT.match(text, inner.end, predicate.start)
            if joint and not _OPENING.search(text[offset : joint.end()].rpartition("」")[2]):
                offset = joint.end()
    for stated in predicate.arguments or []:  # an object follows a stated subject
        if stated.case == Case.NOMINATIVE and stated.end and offset < stated.end < predicate.start:
            particle = re.compile("[はがも][、，]?").match(text, stated.end, predicate.start)
            offset = particle.end() if particle else offset
    return offset


def _shares_subject(other: Predicate, argument: Argument) -> bool:
    subjects = other.by_case().get(Case.NOMINATIVE, [])
    same = any((subject.exophor, subject.text) == (argument.exophor, argument.text) for subject in subjects)
    return argument.case == Case.NOMINATIVE and same
