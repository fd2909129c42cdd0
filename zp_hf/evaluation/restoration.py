"""Score the text that restoration inserts against gold: what it names, and where it stands."""

from collections.abc import Iterator, Sequence

from zp_hf.annotation import index_at, span_at
from zp_hf.document import Document
from zp_hf.evaluation.counting import measures, pair_predicates, referent_of
from zp_hf.japanese.restoration import Insertion, restorable
from zp_hf.schema import BRIDGING
from zp_hf.spans import Predicate

ARGUMENT_KINDS = ("person", "subject", "object", "dative")


def score_restoration(
    gold: Sequence[Document], predicted: Sequence[Document], threshold: float | None = None
) -> dict[str, float]:
    """Score the insertions for predicates. Recall is over all that gold leaves out of a sentence."""
    verdicts = [
        is_right
        for truth, guess in zip(gold, predicted, strict=True)
        for insertion, is_right in judged(truth, guess, threshold)
        if insertion.kind in ARGUMENT_KINDS
    ]
    return measures("restoration", sum(verdicts), len(verdicts), sum(len(_wanted(truth)) for truth in gold))


def judged(gold: Document, predicted: Document, threshold: float | None) -> Iterator[tuple[Insertion, bool]]:
    """Yield each insertion that gold can speak of, and whether it is right.

    One for an invented predicate is wrong, and so is one whose annotated argument is in the same sentence.
    """
    wanted, paired = _wanted(gold), {found.start: own for own, found in pair_predicates(gold, predicted) if found}
    nouns = {referent_of(gold, noun.end): noun for noun in gold.nouns or ()}
    for insertion in predicted.insertions(threshold):
        argument, own = insertion.argument, referent_of(gold, insertion.predicate.end)
        named = argument.exophor or referent_of(gold, argument.end or 0)
        if insertion.kind == "gloss" and gold.entities is not None:
            entities = ({referent_of(gold, m.end) for m in (*e.mentions, *e.near)} for e in gold.entities)
            yield insertion, any({own, named} <= entity for entity in entities)
        elif insertion.kind == "bridging" and gold.nouns is not None:
            listed = (nouns[own].arguments or ()) if own in nouns else ()
            yield insertion, any(a.case == BRIDGING and a.end and referent_of(gold, a.end) == named for a in listed)
        elif insertion.kind in ARGUMENT_KINDS:
            predicate = paired.get(insertion.predicate.start)
            if predicate is None or argument.case in predicate.by_case():
                is_named = predicate is not None and named in wanted.get((predicate.start, argument.case), ())
                yield insertion, predicate is not None and is_named and _is_placed(gold, predicate, insertion.offset)


def _wanted(gold: Document) -> dict[tuple[int, str], set[str | int]]:
    return {
        (predicate.start, case): {own.exophor or referent_of(gold, own.end or 0) for own in arguments}
        for sentence, predicates in gold.by_sentence()
        for predicate in predicates
        for case, arguments in predicate.by_case().items()
        if not all(argument.optional for argument in arguments) and restorable(arguments[0], sentence)
    }


def _is_placed(gold: Document, predicate: Predicate, offset: int) -> bool:
    """Whether an offset starts the predicate's own base phrase, or one of all that depend on it, if gold has those."""
    if not gold.phrases:
        return span_at(gold.sentences, offset) == span_at(gold.sentences, predicate.start)
    own, index = index_at(gold.phrases, predicate.start), index_at(gold.phrases, offset)
    if gold.text[gold.phrases[index].start : offset].strip("「『 　"):
        return False
    while index < own and (step := gold.phrases[index].head or 0) > 0:
        index += step
    return index == own
