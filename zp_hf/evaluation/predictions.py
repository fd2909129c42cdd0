"""Prediction files: JSON lines of IDs, offsets and labels. They hold no corpus text, so they can be published."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from zp_hf.corpora.rows import row_id
from zp_hf.corpora.splits import unique
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.evaluation.arguments import labels_of
from zp_hf.evaluation.pronouns import Verdict, has_pronouns
from zp_hf.files.jsonl import json_lines, to_line
from zp_hf.files.sources import read_text
from zp_hf.files.writing import write_whole
from zp_hf.schema import BASIC, Labels, from_label
from zp_hf.spans import Answer, Argument, Predicate, Question, Span
from zp_hf.stored import ARGUMENT_PREDICTIONS, PREDICTIONS, Format


def write_predictions(path: Path, gold: Sequence[Document], predicted: Sequence[Document]) -> None:
    """Write a header, and the answers to gold's questions, or else its zero pronouns, or else its arguments."""
    is_rows = any(document.questions for document in gold) or has_pronouns(gold, predicted)
    format, labels = PREDICTIONS if is_rows else ARGUMENT_PREDICTIONS, labels_of(predicted)
    lines: list[list[Any]] = []
    for id_, number, index, origin in _places(gold, format):
        document = predicted[number]
        if document.questions:
            span: Span | None = next(iter(document.questions[index].answers or ()), None)
            lines.append([id_, None, span and span.start, span and span.end])
        elif is_rows:
            span, label = Verdict.of(document.predicates[index], origin)
            lines.append([id_, label, span and span.start, span and span.end])
        else:
            arguments = document.predicates[index].arguments or ()
            lines.append([id_, *([a.case, a.omitted, a.start, a.end, a.exophor] for a in arguments)])
    header = format.header | ({} if is_rows or labels == BASIC else labels._asdict())
    write_whole(path, "".join([json.dumps(header, ensure_ascii=False), "\n", *map(to_line, lines)]))


@dataclass(frozen=True)
class PredictionFile:
    """The fields of each line after its ID, with its place, by that ID."""

    path: Path
    format: Format
    labels: Labels
    lines: dict[str, tuple[list[Any], str]]

    @classmethod
    def read(cls, path: Path) -> "PredictionFile":
        """Read a file of either kind."""
        format, labels, lines = PREDICTIONS, BASIC, {}
        for index, (value, place) in enumerate(json_lines(read_text(path), str(path))):
            match value:
                case {"format": PREDICTIONS.name | ARGUMENT_PREDICTIONS.name as name, "version": version} if not index:
                    format = PREDICTIONS if name == PREDICTIONS.name else ARGUMENT_PREDICTIONS
                    format.checked(version, str(path))
                    labels = BASIC.plus(map(str, value.get("cases") or ()), map(str, value.get("exophors") or ()))
                case [str(id_), *_] if id_ in lines:
                    raise ZpError(f"{place}: {id_!r} is answered twice. Keep one answer.")
                case [str(id_), *fields]:
                    lines[id_] = (fields, place)
                case _:
                    raise _misshapen(place, format)
        return cls(path, format, labels, lines)

    def answers_for(self, gold: Sequence[Document]) -> list[Document]:
        """Give a Document for each of gold's. The file must answer each of gold's rows once, and no other."""
        places = list(_places(gold, self.format))
        if strays := {id_ for id_, *_ in places}.symmetric_difference(self.lines):
            raise ZpError(
                f"{self.path}: {len(strays):,} rows, such as {min(strays)!r}, are in only one of this file and the "
                "dataset. Give the --source, --dataset_config and --split that the predictions were made for."
            )
        documents = [replace(document.unanswered(), known_exophors=list(self.labels.exophors)) for document in gold]
        for id_, number, index, origin in places:
            (fields, place), document = self.lines[id_], documents[number]
            items: list[Any] = document.questions or document.predicates
            try:
                items[index] = self._answered(document, items[index], fields, origin)
            except (ValueError, TypeError, msgspec.ValidationError):
                raise _misshapen(place, self.format) from None
        for document in documents if self.format == ARGUMENT_PREDICTIONS else ():
            try:
                document.check()
            except ZpError as error:
                raise ZpError(f"{self.path}, document {document.id}: {error}") from None
        return documents

    def _answered(self, document: Document, item: Predicate | Question, fields: list[Any], origin: int) -> Any:
        if self.format == ARGUMENT_PREDICTIONS:
            listed = msgspec.convert(fields, list[tuple[str, bool, int | None, int | None, str | None]])
            arguments = [
                Argument(case, omitted, start, end, None, exophor) for case, omitted, start, end, exophor in listed
            ]
            return replace(item, arguments=arguments, known_cases=list(self.labels.cases))
        label, start, end = msgspec.convert(fields, tuple[str | None, int | None, int | None])
        span = None if start is None and end is None else Span(start, end).shift(origin)  # type: ignore[arg-type]
        if isinstance(item, Question):
            return replace(item, answers=[Answer(span.start, span.end, document.text_of(span))] if span else [])
        return replace(item, clause=span, zero_pronouns=None if label is None else from_label(label))


def _places(gold: Sequence[Document], format: Format) -> Iterator[tuple[str, int, int, int]]:
    """Yield each line's ID, the index of its document, its own index there, and where its offsets count from."""
    seen: Counter[str] = Counter()
    for number, document in enumerate(gold):
        for index, question in enumerate(document.questions or ()):
            yield unique(str(question.id), seen), number, index, 0
        placed = ((sentence, p) for sentence, predicates in document.by_sentence() for p in predicates)
        for index, (sentence, predicate) in enumerate(() if document.questions else placed):
            if format == ARGUMENT_PREDICTIONS:
                yield unique(f"{document.id}:{predicate.start}", seen), number, index, 0
            elif predicate.is_labelled:
                yield unique(row_id(sentence, predicate), seen), number, index, sentence.start


def _misshapen(place: str, format: Format) -> ZpError:
    shape = (
        "[row ID, label, start, end]"
        if format == PREDICTIONS
        else "[predicate ID, [case, omitted, start, end, exophor], …]"
    )
    return ZpError(f"{place}: this is not {shape} in JSON. Correct it.")
