"""Score what restoration inserts against gold arguments. Where in the clause it stands is not scored."""

from collections.abc import Sequence

from zp_hf.document import Document
from zp_hf.evaluation.counting import measures, pair_predicates
from zp_hf.japanese.restoration import restorable


def score_restoration(
    gold: Sequence[Document], predicted: Sequence[Document], threshold: float | None = None
) -> dict[str, float]:
    """An insertion is right if gold's predicate has a restorable argument in that case, and it names a mention of it.

    So one for an invented predicate, or where the annotated argument is in the same sentence, is wrong.
    """
    right = answered = total = 0
    for truth, guess in zip(gold, predicted, strict=True):
        wanted = {
            (predicate.start, case): {(argument.exophor, argument.end) for argument in arguments}
            for sentence, predicates in truth.by_sentence()
            for predicate in predicates
            for case, arguments in predicate.by_case().items()
            if not all(argument.optional for argument in arguments) and restorable(arguments[0], sentence)
        }
        paired = {found.start: predicate.start for predicate, found in pair_predicates(truth, guess) if found}
        for insertion in guess.insertions(threshold):
            argument, start = insertion.argument, paired.get(insertion.predicate.start, -1)
            right += (argument.exophor, argument.end) in wanted.get((start, argument.case), ())
            answered += 1
        total += len(wanted)
    return measures("restoration", right, answered, total)
