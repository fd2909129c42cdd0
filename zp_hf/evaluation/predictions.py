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
from zp_hf.evaluation.prediction_fields import LAYERS, argument_fields, layer_fields, read_arguments, with_layer_fields
from zp_hf.evaluation.pronouns import Verdict, has_pronouns
from zp_hf.files.jsonl import json_lines, to_line
from zp_hf.files.sources import read_text
from zp_hf.files.writing import write_whole
from zp_hf.schema import BASIC, Labels, from_label
from zp_hf.spans import Answer, Predicate, Question, Span
from zp_hf.stored import ARGUMENT_PREDICTIONS, PREDICTIONS, Format


def write_predictions(path: Path, gold: Sequence[Document], predicted: Sequence[Document]) -> None:
    """Write a header, and the answers to gold's questions, or else its zero pronouns, or else its other layers."""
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
            lines.append([id_, *argument_fields(document.predicates[index].arguments)])
    layers = [] if is_rows else [name for name in LAYERS if all(getattr(d, name) is not None for d in predicted)]
    lines += ([id_, *layer_fields(predicted[number], name)] for id_, number, name in _layer_places(gold, layers))
    header = format.header | ({} if is_rows or labels == BASIC else labels._asdict())
    header |= {"layers": layers} if layers else {}
    write_whole(path, "".join([json.dumps(header, ensure_ascii=False), "\n", *map(to_line, lines)]))


@dataclass(frozen=True)
class PredictionFile:
    """The fields of each line after its ID, with its place, by that ID."""

    path: Path
    format: Format
    labels: Labels
    layers: list[str]
    lines: dict[str, tuple[list[Any], str]]

    @classmethod
    def read(cls, path: Path) -> PredictionFile:
        """Read a file of either kind."""
        format, labels, layers, lines = PREDICTIONS, BASIC, list[str](), {}
        for index, (value, place) in enumerate(json_lines(read_text(path), str(path))):
            match value:
                case {"format": PREDICTIONS.name | ARGUMENT_PREDICTIONS.name as name, "version": version} if not index:
                    format = PREDICTIONS if name == PREDICTIONS.name else ARGUMENT_PREDICTIONS
                    format.checked(version, str(path))
                    labels = BASIC.plus(map(str, value.get("cases") or ()), map(str, value.get("exophors") or ()))
                    layers = [own for own in LAYERS if own in str(value.get("layers"))]
                case [str(id_), *_] if id_ in lines:
                    raise ZpError(f"{place}: {id_!r} is answered twice. Keep one answer.")
                case [str(id_), *fields]:
                    lines[id_] = (fields, place)
                case _:
                    raise _misshapen(place, format)
        return cls(path, format, labels, layers, lines)

    def answers_for(self, gold: Sequence[Document]) -> list[Document]:
        """Give a Document for each of gold's. The file must answer each of gold's rows once, and no other."""
        places, layer_places = list(_places(gold, self.format)), list(_layer_places(gold, self.layers))
        if strays := {id_ for id_, *_ in [*places, *layer_places]}.symmetric_difference(self.lines):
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
            except ValueError, TypeError, msgspec.ValidationError:
                raise _misshapen(place, self.format) from None
        for id_, number, name in layer_places:
            fields, place = self.lines[id_]
            try:
                documents[number] = with_layer_fields(documents[number], name, fields, self.labels)
            except ValueError, TypeError, msgspec.ValidationError:
                raise ZpError(f"{place}: this is not [ID, {LAYERS[name]}, …] in JSON. Correct it.") from None
        for document in documents if self.format == ARGUMENT_PREDICTIONS else ():
            try:
                document.check()
            except ZpError as error:
                raise ZpError(f"{self.path}, document {document.id}: {error}") from None
        return documents

    def _answered(self, document: Document, item: Predicate | Question, fields: list[Any], origin: int) -> Any:
        if self.format == ARGUMENT_PREDICTIONS:
            return replace(item, arguments=read_arguments(fields), known_cases=list(self.labels.cases))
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


def _layer_places(gold: Sequence[Document], layers: Sequence[str]) -> Iterator[tuple[str, int, str]]:
    """Yield the ID of the line for each document and layer, with the document's index and the layer."""
    seen: Counter[str] = Counter()
    return ((unique(f"{own.id}:{name}", seen), number, name) for number, own in enumerate(gold) for name in layers)


def _misshapen(place: str, format: Format) -> ZpError:
    shape = (
        "[row ID, label, start, end]"
        if format == PREDICTIONS
        else "[predicate ID, [case, omitted, start, end, exophor], …]"
    )
    return ZpError(f"{place}: this is not {shape} in JSON. Correct it.")
