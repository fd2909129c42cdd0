"""Score arguments against gold Documents, by the rules of cohesion-tools, for data that is not in KNP format too."""

from collections import Counter
from collections.abc import Iterable, Sequence

from zp_hf.document import Argument, Case, Document, Predicate
from zp_hf.evaluation.metrics import measures

Counts = Counter[tuple[str, Case, str]]
"""By `omitted` or `direct`, by case, and by `right`, `answered` or `total`."""
KINDS = ("omitted", "direct")


def score_arguments(pairs: Iterable[tuple[Predicate, Sequence[Argument]]]) -> dict[str, float]:
    """Score what was predicted for each gold predicate. An argument is right if it ends where a gold one does.

    `exact_phrases` is the share of the right ones that start there too.
    """
    counts: Counts = Counter()
    starts = []
    for gold, predicted in pairs:
        for case, options in gold.by_case().items():
            guess = next((argument for argument in predicted if argument.case == case), None)
            match = guess and next((a for a in options if (a.exophor, a.end) == (guess.exophor, guess.end)), None)
            if guess:
                counts[_kind(match or guess), case, "answered"] += 1
            if options:
                counts[_kind(match or options[0]), case, "total"] += 1
            if guess and match:
                counts[_kind(match), case, "right"] += 1
                starts += [guess.start == match.start] * (match.exophor is None)
    return argument_measures(counts) | ({"exact_phrases": sum(starts) / len(starts)} if starts else {})


def argument_measures(counts: Counts) -> dict[str, float]:
    """Give `omitted_f1`, `omitted_nominative_f1` and their like, for each kind and case that gold has."""
    scores: dict[str, float] = {}
    for kind in KINDS:
        for name, cases in {kind: list(Case), **{f"{kind}_{case.name.lower()}": [case] for case in Case}}.items():
            right, answered, total = (sum(counts[kind, c, n] for c in cases) for n in ("right", "answered", "total"))
            scores |= measures(name, right, answered, total) if total else {}
    return scores


def pair_predicates(gold: Document, predicted: Document) -> list[tuple[Predicate, Predicate | None]]:
    """Pair each gold predicate with the first predicted one that overlaps it, if any."""
    owner = {offset: p for p in reversed(predicted.predicates) for offset in range(p.start, p.end)}
    return [(p, next(filter(None, map(owner.get, range(p.start, p.end))), None)) for p in gold.predicates]


def score_document_arguments(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, float]:
    """Score analyses of the same texts. The arguments of a predicate that was not found are misses."""
    pairs = (pair for documents in zip(gold, predicted, strict=True) for pair in pair_predicates(*documents))
    return score_arguments((truth, (guess and guess.arguments) or []) for truth, guess in pairs)


def _kind(argument: Argument) -> str:
    return "omitted" if argument.omitted else "direct"
