"""View Documents as the SQuAD-v2 rows of `npcmj_zp`."""

from collections.abc import Iterable, Iterator
from typing import Any

from zp_hf.document import Document
from zp_hf.labels import to_label

Row = dict[str, Any]


def to_rows(documents: Iterable[Document]) -> Iterator[Row]:
    """Yield a row for each labelled predicate. Its context is its sentence."""
    for document in documents:
        for sentence, predicates in document.by_sentence():
            context = document.text_of(sentence)
            for predicate in filter(lambda predicate: predicate.is_labelled, predicates):
                start = predicate.start - sentence.start
                clause = predicate.clause and predicate.clause.shift(-sentence.start)
                answers = [clause] if clause and predicate.zero_pronouns else []
                yield {
                    "id": f"{sentence.id}:{start}",
                    "title": document.id,
                    "context": context,
                    "question": predicate.text,
                    "answers": {
                        "text": [context[answer.start : answer.end] for answer in answers],
                        "answer_start": [answer.start for answer in answers],
                    },
                    "sentence_id": sentence.id,
                    "predicate_start": start,
                    "clause_start": clause and clause.start,
                    "clause_end": clause and clause.end,
                    "label": to_label(predicate.zero_pronouns or []),
                }
