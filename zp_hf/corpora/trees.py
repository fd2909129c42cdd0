"""Turn one tree of Keyaki, NPCMJ or Kainoki into a one-sentence Document."""

import re
from dataclasses import dataclass, field
from functools import cache

from zp_hf.corpora.brackets import Node
from zp_hf.document import Document
from zp_hf.schema import PredicateKind, PronounType, Role, ZeroPronoun
from zp_hf.spans import Predicate, Sentence, Span

_ZERO_PRONOUNS = {
    "*pro*": PronounType.PRO,
    "*speaker*": PronounType.SPEAKER,
    "*hearer*": PronounType.HEARER,
    "*T*": PronounType.TRACE,
    **dict.fromkeys(["*arb*", "*exp*", "*speaker+pro*", "*speaker+hearer*", "*hearer+pro*"], PronounType.ETC),
}
_HEADS = {"VB": PredicateKind.VERB, "ADJI": PredicateKind.I_ADJECTIVE, "ADJN": PredicateKind.NA_ADJECTIVE}
_NOT_TEXT = {"ID", "COMMENT", "FRAME", "SENSE"}
_ESCAPES = {"-LRB-": "(", "-RRB-": ")"}
_NEVER_A_NOUN_HEAD = re.compile(r"(IP|CP|PRN|P|AX|QUOT)(-|$)|PU|-[LR]RB-")


@dataclass(slots=True)
class _Phrase:
    """A node with its place in the text. Empty categories have no width."""

    tag: str
    start: int
    end: int = 0
    children: list[_Phrase] = field(default_factory=list)
    pronoun: PronounType | None = None


@dataclass(frozen=True, slots=True)
class ReadTree:
    """A tree's sentence, and how many of its clauses have no word that heads them and so give no predicate."""

    document: Document
    headless_clauses: int


def read_tree(tree: Node, default_id: str) -> ReadTree:
    """Find the text of a tree, the head of each clause and the zero pronouns that are children of the clause."""
    words: list[str] = []
    clauses: list[tuple[_Phrase, _Phrase]] = []
    _place(tree, 0, words, clauses)
    text = "".join(words)
    predicates = []
    for clause, extent in clauses:
        if found := _find_head(clause):
            head, kind = found
            predicates.append(
                Predicate(
                    head.start,
                    head.end,
                    text[head.start : head.end],
                    clause=Span(extent.start, extent.end),
                    zero_pronouns=[ZeroPronoun(c.pronoun, _role(c.tag)) for c in clause.children if c.pronoun],
                    kind=kind,
                )
            )
    predicates.sort(key=lambda predicate: predicate.start)
    id_ = _tree_id(tree) or default_id
    sentences = [Sentence(0, len(text), id_)] if text else []
    return ReadTree(Document(id_, text, sentences, predicates), len(clauses) - len(predicates))


def _tree_id(tree: Node) -> str:
    nodes = (child for child in tree.children if isinstance(child, Node) and child.label == "ID")
    return " ".join(word for node in nodes for word in node.children if isinstance(word, str))


@cache
def _tag(label: str) -> str:
    """Drop what only tells nodes apart: `NP-SBJ;{TARO}`, `NP;*SBJ*` and `VB-1` give `NP-SBJ`, `NP` and `VB`."""
    return re.sub(r"(-\d+)?([;{].*)?$", "", label, count=1)


def _place(node: Node, start: int, words: list[str], clauses: list[tuple[_Phrase, _Phrase]]) -> _Phrase:
    """Give offsets to a node, adding its words to `words` and each clause, with its extent, to `clauses`."""
    phrase = _Phrase(_tag(node.label), start, start)
    for child in node.children:
        if isinstance(child, Node):
            if _tag(child.label) not in _NOT_TEXT:
                phrase.children.append(_place(child, phrase.end, words, clauses))
                phrase.end = phrase.children[-1].end
        elif child.startswith("*") and not (phrase.tag == "SYM" or phrase.tag.startswith("PU")):
            # A bare PP names no role of the clause, so it is no argument of it.
            phrase.pronoun = None if phrase.tag == "PP" else _ZERO_PRONOUNS.get(child)
        else:
            words.append(_ESCAPES.get(child, child))
            phrase.end += len(words[-1])
    if phrase.tag.startswith("IP"):
        clauses.append((phrase, phrase))
    elif phrase.tag.startswith("CP-IMP"):
        # Keyaki's IP-IMP takes in the final stop, so a clause that the later dialect wraps in CP-IMP does too.
        inner = [child for child in phrase.children if child.tag.startswith("IP-SUB")]
        if not inner:
            clauses.append((phrase, phrase))
        elif len(inner) == 1:
            clauses[:] = [(clause, phrase if clause is inner[0] else extent) for clause, extent in clauses]
    return phrase


def _find_head(clause: _Phrase) -> tuple[_Phrase, PredicateKind] | None:
    spoken = [child for child in clause.children if child.start < child.end]
    for child in spoken:
        if child.tag in _HEADS:
            return child, _HEADS[child.tag]
    for child in spoken:
        if child.tag.startswith("NP") and "PRD" in child.tag and (noun := _head_noun(child)):
            return noun, PredicateKind.NOMINAL
    return None


def _head_noun(phrase: _Phrase) -> _Phrase | None:
    """Find the last content word of a noun phrase, outside the clauses in it. A number keeps its counter."""
    if not phrase.children or phrase.tag == "NUMCLP":
        return phrase
    for child in reversed(phrase.children):
        if child.start < child.end and not _NEVER_A_NOUN_HEAD.match(child.tag) and (noun := _head_noun(child)):
            return noun
    return None


def _role(tag: str) -> Role:
    if "SBJ" in tag:
        return Role.SUBJECT
    return Role.OBJECT if "OB1" in tag or "OB2" in tag else Role.OTHER
