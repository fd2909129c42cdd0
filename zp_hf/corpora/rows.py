"""View Documents as the SQuAD-v2 rows of `npcmj_zp`."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from zp_hf.corpora.splits import fold, split_without_leaks
from zp_hf.corpora.treebank import unique_name
from zp_hf.document import Document, PredicateKind
from zp_hf.labels import to_label

Row = dict[str, Any]


@dataclass(frozen=True)
class RowConfig:
    """Which predicates give a row, and what is hashed to choose a row's split."""

    kinds: Collection[PredicateKind]
    split_key: Callable[[Row], str]


CONFIGS = {
    "default": RowConfig(frozenset(PredicateKind), itemgetter("title")),
    "paper": RowConfig({PredicateKind.VERB, PredicateKind.NA_ADJECTIVE}, lambda row: fold(row["context"])),
}


def to_rows(
    documents: Iterable[Document], kinds: Collection[PredicateKind] = frozenset(PredicateKind)
) -> Iterator[Row]:
    """Yield a row for each treebank predicate of the given kinds. Its context is its sentence."""
    seen: Counter[str] = Counter()
    for document in documents:
        for sentence, predicates in document.by_sentence():
            context = document.text[sentence.start : sentence.end]
            name = unique_name(str(sentence.id), seen)
            for predicate in predicates:
                if predicate.kind not in kinds or predicate.clause is None or predicate.zero_pronouns is None:
                    continue
                start = predicate.start - sentence.start
                clause = predicate.clause.shift(-sentence.start)
                answers = [clause] if predicate.zero_pronouns else []
                yield {
                    "id": f"{name}:{start}",
                    "title": document.id,
                    "context": context,
                    "question": predicate.text,
                    "answers": {
                        "text": [context[answer.start : answer.end] for answer in answers],
                        "answer_start": [answer.start for answer in answers],
                    },
                    "sentence_id": sentence.id,
                    "predicate_start": start,
                    "clause_start": clause.start,
                    "clause_end": clause.end,
                    "label": to_label(predicate.zero_pronouns),
                }


def split_rows(documents: Iterable[Document], config: str) -> dict[str, list[Row]]:
    """Make the train, validation and test rows of one config."""
    return split_without_leaks(
        to_rows(documents, CONFIGS[config].kinds), key=CONFIGS[config].split_key, text=itemgetter("context")
    )
