"""Show Documents as JSON lines, restored text, a table of events, or a view for the terminal."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from zp_hf.document import Document
from zp_hf.files.jsonl import to_line
from zp_hf.files.tables import csv_line
from zp_hf.japanese.events import columns_for
from zp_hf.japanese.restoration import Insertion, insert
from zp_hf.japanese.voices import Voices
from zp_hf.schema import FULL
from zp_hf.spans import Argument, Noun, Predicate

_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Restorer:
    """The options of `Document.restore`."""

    threshold: float | None = None
    author: str | None = None
    reader: str | None = None
    people: bool = True

    def insertions(self, document: Document) -> list[Insertion]:
        return document.insertions(self.threshold, self.author, self.reader, self.people)


def as_jsonl(documents: Iterable[Document], restorer: Restorer | None = None) -> Iterator[str]:
    """Yield each Document's JSON form. With a `restorer`, add the `restored` text and its `insertions`."""
    for document in documents:
        data = document.to_dict()
        if restorer:
            insertions = restorer.insertions(document)
            data |= {f"input_{name}": data[name] for name in ("restored", "insertions") if name in data}
            data["restored"] = insert(document.text, insertions)
            data["insertions"] = [{"offset": insertion.offset, "text": insertion.text} for insertion in insertions]
        yield to_line(data)


def as_restored(documents: Iterable[Document], restorer: Restorer) -> Iterator[str]:
    """Yield each restored text, ending with a line end."""
    for document in documents:
        yield insert(document.text, restorer.insertions(document)).removesuffix("\n") + "\n"


def as_csv(documents: Iterable[Document]) -> Iterator[str]:
    """Yield a table of events. Its byte order mark tells a spreadsheet the encoding."""
    rows = (row for document in documents for row in document.events())
    first = next(rows, None)
    yield "\ufeff" + csv_line(first or columns_for(FULL.cases))
    yield from (csv_line(row.values()) for row in chain([first] if first else [], rows))


def as_text(documents: Iterable[Document]) -> Iterator[str]:
    """Yield each sentence with what it leaves out, and then the entities. Control characters are shown as escapes."""
    for document in documents:
        lines = [f"# {document.id}"] if document.id is not None else []
        voices, nouns = Voices(document), (document.nouns or [])[::-1]
        for sentence, predicates in document.by_sentence():
            speaker, heads = voices.speaker(sentence.end - 1), list[Predicate | Noun](predicates)
            while nouns and nouns[-1].end <= sentence.end:
                heads.append(nouns.pop())
            lines.append(("" if speaker is None else f"【{speaker}】") + document.text_of(sentence))
            lines += (
                f"    {h.text}: {'  '.join(gaps)}" for h in sorted(heads, key=lambda h: h.end) if (gaps := _gaps(h))
            )
        for entity in document.entities or ():
            lines.append(
                "= "
                + " = ".join([*map(document.text_of, entity.mentions), *[f"({entity.exophor})"] * bool(entity.exophor)])
            )
        yield "".join(_CONTROL.sub(lambda match: ascii(match[0])[1:-1], line) + "\n" for line in [*lines, ""])


def referent(argument: Argument) -> str:
    """Name what an argument stands for."""
    return argument.text or f"({argument.exophor})"


def pronoun_names(head: Predicate | Noun) -> list[str]:
    """Name a predicate's zero pronouns, as in `pro-SBJ`. A noun has none."""
    pronouns = head.zero_pronouns if isinstance(head, Predicate) else None
    return [f"{pronoun.type}-{pronoun.role}" for pronoun in pronouns or []]


def _gaps(predicate: Predicate | Noun) -> list[str]:
    omitted = [argument for argument in predicate.arguments or [] if argument.omitted]
    gaps = [f"{a.case}→{referent(a)}" + ("" if a.score is None else f" {a.score:.2f}") for a in omitted]
    return gaps + [f"[{name}]" for name in pronoun_names(predicate)]
