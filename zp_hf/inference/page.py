"""Show Documents as one HTML page with no scripts and no outside files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from jinja2 import Environment, PackageLoader

from zp_hf.document import Document
from zp_hf.inference.views import pronoun_names, referent
from zp_hf.spans import Argument, Predicate, Span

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


def _lines(document: Document, name: str) -> Iterator[list[_Segment]]:
    antecedents = sorted({span for p in document.predicates for a in _omitted(p) if (span := _span(a))})
    colours = {span: index % _COLOURS for index, span in enumerate(antecedents)}
    coloured = {offset: colour for span, colour in colours.items() for offset in range(*span)}
    anchors = defaultdict(list)
    for start, end in antecedents:
        anchors[start].append(f"{name}-{start}-{end}")
    for sentence, predicates in document.by_sentence():
        clauses = [p.clause for p in predicates if p.clause and (p.zero_pronouns or _omitted(p))]
        opens, closes = Counter(clause.start for clause in clauses), Counter(clause.end for clause in clauses)
        heads = {offset for predicate in predicates for offset in range(predicate.start, predicate.end)}
        gaps: dict[int, list[dict[str, object]]] = defaultdict(list)
        for predicate in predicates:
            gaps[predicate.start] += _gaps(predicate, name, colours)
        edges = {sentence.start, sentence.end, *opens, *closes, *gaps, *(predicate.end for predicate in predicates)}
        edges |= {
            o for o in range(sentence.start, sentence.end) if o in anchors or coloured.get(o) != coloured.get(o - 1)
        }
        yield [
            _Segment(
                document.text_of(Span(a, b)), opens[a], closes[b], a in heads, coloured.get(a), anchors[a], gaps[a]
            )
            for a, b in pairwise(sorted(edges))
        ]


def _gaps(predicate: Predicate, name: str, colours: dict[tuple[int, int], int]) -> list[dict[str, object]]:
    pronouns = " ".join(pronoun_names(predicate))
    gaps: list[dict[str, object]] = []
    for argument in _omitted(predicate):
        span = _span(argument)
        title = pronouns + ("" if argument.score is None else f" score {argument.score:.2f}")
        link = {"target": f"{name}-{span[0]}-{span[1]}", "colour": colours[span]} if span else {}
        gaps.append({"label": f"{referent(argument)} {argument.case}", "title": title.strip(), **link})
    return gaps or [{"label": pronoun, "title": "", "bare": True} for pronoun in pronoun_names(predicate)]


def _omitted(predicate: Predicate) -> list[Argument]:
    return [argument for argument in predicate.arguments or [] if argument.omitted]


def _span(argument: Argument) -> tuple[int, int] | None:
    return None if argument.start is None or argument.end is None else (argument.start, argument.end)
