"""Choose the clauses of a sentence together, so that they nest as those of a tree do."""

from collections.abc import Sequence
from heapq import nlargest
from itertools import combinations

from zp_hf.document import Span

Options = Sequence[tuple[float, Span]]

_BEAM = 8
_LAST_RESORT = -1e4  # the score of a clause that is only its predicate, if the model did not offer it
_CONFLICT = -1e8


def choose_clauses(predicates: Sequence[Span], options: Sequence[Options]) -> list[Span]:
    """Pick one scored span for each predicate, with a high total score and no two in conflict.

    Each predicate may fall back on its own span. So no conflict remains, unless the predicates themselves overlap.
    """
    inside = {offset for predicate in predicates for offset in range(predicate.start + 1, predicate.end)}
    usable = [
        [(score, span) for score, span in offered if span.start not in inside and span.end not in inside]
        + [(_LAST_RESORT, Span(predicate.start, predicate.end))]
        for predicate, offered in zip(predicates, options, strict=True)
    ]
    best = [max(offered, key=lambda option: option[0])[1] for offered in usable]
    if not any(conflict(*one, *other) for one, other in combinations(zip(predicates, best, strict=True), 2)):
        return best
    beam: list[tuple[float, list[Span]]] = [(0.0, [])]
    for predicate, offered in zip(predicates, usable, strict=True):
        grown = (
            (total + score + _CONFLICT * _conflicts(predicates, chosen, predicate, span), [*chosen, span])
            for total, chosen in beam
            for score, span in offered
        )
        beam = nlargest(_BEAM, grown, key=lambda entry: entry[0])
    return beam[0][1]


def conflict(predicate: Span, clause: Span, other_predicate: Span, other_clause: Span) -> bool:
    """Whether two clauses cross, or the inner one holds the head of the outer one."""
    if clause.end <= other_clause.start or other_clause.end <= clause.start:
        return False
    return not (
        (clause.holds(other_clause) and not other_clause.holds(predicate))
        or (other_clause.holds(clause) and not clause.holds(other_predicate))
    )


def _conflicts(predicates: Sequence[Span], chosen: Sequence[Span], predicate: Span, clause: Span) -> bool:
    return any(conflict(*earlier, predicate, clause) for earlier in zip(predicates, chosen, strict=False))
