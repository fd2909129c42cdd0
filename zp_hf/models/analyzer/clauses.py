"""Choose the clauses of a sentence together, so that they nest as those of a tree do."""

from collections.abc import Sequence
from heapq import nlargest
from itertools import combinations
from operator import itemgetter

from zp_hf.spans import Span

Option = tuple[float, int, int]
"""A clause's score, start and end."""
_Headed = tuple[int, int, Span]

_BEAM = 8
_LAST_RESORT = -1e4  # the score of a clause that is only its predicate, if the model did not offer it
_CONFLICT = -1e8
_SCORE = itemgetter(0)


def choose_clauses(predicates: Sequence[Span], options: Sequence[Sequence[Option]]) -> list[Span]:
    """Pick one scored span for each predicate, with a high total score and no two in conflict.

    Each predicate may fall back on its own span. So no conflict remains, unless the predicates themselves overlap.
    """
    inside = {offset for predicate in predicates for offset in range(predicate.start + 1, predicate.end)}
    usable = [
        [option for option in offered if option[1] not in inside and option[2] not in inside]
        + [(_LAST_RESORT, predicate.start, predicate.end)]
        for predicate, offered in zip(predicates, options, strict=True)
    ]
    best = [(*max(offered, key=_SCORE)[1:], predicate) for predicate, offered in zip(predicates, usable, strict=True)]
    if any(conflict(*pair) for pair in combinations(best, 2)):
        best = _search(predicates, usable)
    return [Span(start, end) for start, end, _ in best]


def conflict(one: _Headed, other: _Headed) -> bool:
    """Whether two clauses, each a start, an end and a predicate, cross, or the inner one holds the outer one's head."""
    return one[1] > other[0] and other[1] > one[0] and not (_nests(one, other) or _nests(other, one))


def _nests(inner: _Headed, outer: _Headed) -> bool:
    start, end, _ = inner
    return outer[0] <= start and end <= outer[1] and not (start <= outer[2].start and outer[2].end <= end)


def _search(predicates: Sequence[Span], options: Sequence[Sequence[Option]]) -> list[_Headed]:
    beam: list[tuple[float, list[_Headed]]] = [(0.0, [])]
    for predicate, offered in zip(predicates, options, strict=True):
        # A conflict only lowers a score, so the extensions are tried best first until the beam is full.
        extensions = [
            (total + score, (start, end, predicate), chosen) for total, chosen in beam for score, start, end in offered
        ]
        grown, sound = [], 0
        for total, clause, chosen in sorted(extensions, key=_SCORE, reverse=True):
            clashes = any(conflict(earlier, clause) for earlier in reversed(chosen))
            grown.append((total + _CONFLICT * clashes, [*chosen, clause]))
            if (sound := sound + (not clashes)) == _BEAM:
                break
        beam = nlargest(_BEAM, grown, key=_SCORE)
    return beam[0][1]
