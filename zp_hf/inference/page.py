"""Draw Documents in HTML: as one page with no scripts and no outside files, or as a part of another page."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from jinja2 import Environment, PackageLoader

from zp_hf.annotation import index_at
from zp_hf.document import Document
from zp_hf.inference.views import pronoun_names, referent
from zp_hf.japanese.voices import Voices
from zp_hf.spans import Argument, Noun, Predicate, Span

TEMPLATES = Environment(loader=PackageLoader("zp_hf.inference", "."), autoescape=True)
_COLOURS = 6


@dataclass
class _Segment:
    """Text between two edges, with what opens before it and closes after it."""

    text: str
    opens: int
    closes: int
    is_predicate: bool
    colour: int | None
    anchors: list[str]
    gaps: list[dict[str, object]] = field(default_factory=list)


def as_html(documents: Iterable[Document]) -> Iterator[str]:
    """Yield the page in parts, so that it is never held whole."""
    shown = ({"id": document.id, "lines": _lines(document, f"d{n}")} for n, document in enumerate(documents, 1))
    return TEMPLATES.get_template("page.html").generate(documents=shown)


def as_fragment(document: Document) -> str:
    """Draw one Document for an element of the class `drawing`."""
    return TEMPLATES.get_template("drawing.html").render(lines=_lines(document, "d"))


def drawing_style() -> str:
    """Give the style sheet that a fragment needs."""
    return TEMPLATES.get_template("drawing.css").render()


def _lines(document: Document, name: str) -> Iterator[tuple[str | None, list[_Segment]]]:
    """Yield each sentence's speaker, if it has one, and its segments."""
    voices, nouns = Voices(document), defaultdict[int, list[Predicate | Noun]](list)
    for noun in document.nouns or ():
        nouns[index_at(document.sentences, noun.end - 1)].append(noun)
    governing: list[Predicate | Noun] = [*document.predicates, *(document.nouns or ())]
    antecedents = sorted({span for head in governing for a in _omitted(head) if (span := _span(a))})
    colours = {span: index % _COLOURS for index, span in enumerate(antecedents)}
    coloured = {offset: colour for span, colour in colours.items() for offset in range(*span)}
    anchors = defaultdict(list)
    for start, end in antecedents:
        anchors[start].append(f"{name}-{start}-{end}")
    for number, (sentence, predicates) in enumerate(document.by_sentence()):
        clauses = [p.clause for p in predicates if p.clause and (p.zero_pronouns or _omitted(p))]
        opens, closes = Counter(clause.start for clause in clauses), Counter(clause.end for clause in clauses)
        heads = {offset for predicate in predicates for offset in range(predicate.start, predicate.end)}
        gaps: dict[int, list[dict[str, object]]] = defaultdict(list)
        for head in chain(nouns[number], predicates):
            gaps[max(head.start, sentence.start)] += _gaps(head, name, colours)
        edges = {sentence.start, sentence.end, *opens, *closes, *gaps, *(predicate.end for predicate in predicates)}
        edges |= {
            o for o in range(sentence.start, sentence.end) if o in anchors or coloured.get(o) != coloured.get(o - 1)
        }
        segments = [
            _Segment(
                document.text_of(Span(a, b)), opens[a], closes[b], a in heads, coloured.get(a), anchors[a], gaps[a]
            )
            for a, b in pairwise(sorted(edges))
        ]
        yield voices.speaker(sentence.end - 1), segments


def _gaps(predicate: Predicate | Noun, name: str, colours: dict[tuple[int, int], int]) -> list[dict[str, object]]:
    pronouns = " ".join(pronoun_names(predicate))
    gaps: list[dict[str, object]] = []
    for argument in _omitted(predicate):
        span = _span(argument)
        title = pronouns + ("" if argument.score is None else f" score {argument.score:.2f}")
        link = {"target": f"{name}-{span[0]}-{span[1]}", "colour": colours[span]} if span else {}
        named = {"label": f"{referent(argument)} {argument.case}", "exophor": argument.exophor, "case": argument.case}
        gaps.append({"title": title.strip(), **named, **link})
    return gaps or [{"label": pronoun, "title": "", "bare": True} for pronoun in pronoun_names(predicate)]


def _omitted(predicate: Predicate | Noun) -> list[Argument]:
    return [argument for argument in predicate.arguments or [] if argument.omitted]


def _span(argument: Argument) -> tuple[int, int] | None:
    return None if argument.start is None or argument.end is None else (argument.start, argument.end)
