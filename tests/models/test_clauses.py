from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from zp_hf.models.analyzer.clauses import choose_clauses
from zp_hf.spans import Span

PREDICATES = [Span(2, 4), Span(6, 8), Span(10, 12)]


def test_the_less_certain_of_two_crossing_clauses_gives_way():
    options = [[(-0.1, 0, 5), (-3.0, 2, 5)], [(-0.6, 2, 9), (-0.9, 0, 9)]]
    assert choose_clauses(PREDICATES[:2], options) == [Span(0, 5), Span(0, 9)]
    options[0] = [(-0.6, 0, 5), (-0.7, 2, 5)]
    assert choose_clauses(PREDICATES[:2], options) == [Span(2, 5), Span(2, 9)]


def test_two_predicates_cannot_head_the_same_clause():
    options = [[(-0.5, 0, 9), (-1.0, 0, 5)], [(-0.1, 0, 9), (-4.0, 5, 9)]]
    assert choose_clauses(PREDICATES[:2], options) == [Span(0, 5), Span(0, 9)]


def options_for(predicate):
    edges = st.integers(0, predicate.start), st.integers(predicate.end, 14)
    return st.lists(st.tuples(st.floats(-20, 0), *edges), max_size=4)


@given(st.tuples(*map(options_for, PREDICATES)))
def test_clauses_hold_their_predicates_and_never_cross(options):
    clauses = [set(range(clause.start, clause.end)) for clause in choose_clauses(PREDICATES, options)]
    assert all({p.start, p.end - 1} <= clause for p, clause in zip(PREDICATES, clauses, strict=True))
    assert all(a < b or b < a or not a & b for a, b in combinations(clauses, 2))
