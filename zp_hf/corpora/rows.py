"""Between Documents and SQuAD-v2 rows."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.schema import NONE, from_label, to_label
from zp_hf.spans import Answer, Predicate, Question, Sentence, Span

Row = dict[str, Any]


def row_id(sentence: Sentence, predicate: Predicate) -> str:
    """Give a predicate's ID in `npcmj_zp`."""
    return f"{sentence.id}:{predicate.start - sentence.start}"


def to_rows(documents: Iterable[Document]) -> Iterator[Row]:
    """Yield a row of `npcmj_zp` for each labelled predicate. Its context is its sentence."""
    for document in documents:
        for sentence, predicates in document.by_sentence():
            context = document.text_of(sentence)
            for predicate in filter(lambda predicate: predicate.is_labelled, predicates):
                clause = predicate.clause and predicate.clause.shift(-sentence.start)
                yield {
                    "id": row_id(sentence, predicate),
                    "title": document.id,
                    "context": context,
                    "question": predicate.text,
                    "answers": answers_in(context, [clause] if clause and predicate.zero_pronouns else []),
                    "sentence_id": sentence.id,
                    "predicate_start": predicate.start - sentence.start,
                    "clause_start": clause and clause.start,
                    "clause_end": clause and clause.end,
                    "label": to_label(predicate.zero_pronouns or []),
                }


def answers_in(context: str, spans: list[Span]) -> Row:
    """Spell spans as SQuAD's `answers`."""
    return {"text": [context[span.start : span.end] for span in spans], "answer_start": [span.start for span in spans]}


def with_question(row: Mapping[str, Any]) -> Document:
    """Read any SQuAD row as a Document with one question, and check its offsets."""
    question = Question(_column(row, "question"), _answers(row), row.get("id"), row.get("case"))
    return Document(row.get("id"), row["context"], questions=[question])


def with_predicate(row: Mapping[str, Any]) -> Document:
    """Read a row of `npcmj_zp` as a Document with one sentence and one predicate, and check its offsets."""
    clauses, label = _answers(row), _column(row, "label")
    head = _find(row, _column(row, "question"), _column(row, "predicate_start"))
    if not all(clause.holds(head) for clause in clauses):
        raise ZpError(f"row {row.get('id')!r}: the answer does not hold the predicate. Give its whole clause.")
    if bool(clauses) == (label == NONE):
        raise ZpError(f"row {row.get('id')!r}: an empty answer and the label {NONE!r} must go together.")
    try:
        predicate = Predicate(
            head.start, head.end, head.text, clauses[0].shift(0) if clauses else None, from_label(label)
        )
    except ValueError, AttributeError:
        raise ZpError(f"row {row.get('id')!r}: {label!r} is no class. Give one such as pro-SBJ.") from None
    sentence = Sentence(0, len(row["context"]), row.get("sentence_id"))
    return Document(row.get("id"), row["context"], [sentence], [predicate], partial=True)


def _column(row: Mapping[str, Any], name: str) -> Any:
    if name not in row:
        raise ZpError(f"row {row.get('id')!r} has no {name!r}. Give rows with the columns of this model's dataset.")
    return row[name]


def _answers(row: Mapping[str, Any]) -> list[Answer]:
    answers, _ = _column(row, "answers"), _column(row, "context")
    return [_find(row, *pair) for pair in zip(_column(answers, "text"), _column(answers, "answer_start"), strict=True)]


def _find(row: Mapping[str, Any], text: str, start: int) -> Answer:
    if not text or start < 0 or not row["context"].startswith(text, start):
        raise ZpError(f"row {row.get('id')!r}: {text!r} does not stand at offset {start}. Correct the offset.")
    return Answer(start, start + len(text), text)
