"""Count a prepared dataset, and lay the counts out: for a treebank, as Table 1 of Iwata et al."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from zp_hf.corpora.rows import Row
from zp_hf.corpora.splits import CONFIGS
from zp_hf.corpora.squad import SquadData
from zp_hf.corpora.treebank import Treebank
from zp_hf.labels import NONE
from zp_hf.pas_questions import TEMPLATES


def count(treebank: Treebank, configs: Mapping[str, Mapping[str, list[Row]]]) -> dict[str, Any]:
    """Count what was read, what was left out and what each split holds, in a form that JSON stores."""
    texts = [passage.text_of(s) for passage in treebank.passages for s in passage.sentences]
    predicates = [predicate for passage in treebank.passages for predicate in passage.predicates]
    unlabelled = sum(not predicate.is_labelled for predicate in predicates)
    predicates = [predicate for predicate in predicates if predicate.is_labelled]
    kinds = Counter(predicate.kind for predicate in predicates)
    with_pronoun = Counter(predicate.kind for predicate in predicates if predicate.zero_pronouns)
    return {
        "files": treebank.files,
        "trees": len(texts) + treebank.wordless_trees,
        "repeated_trees": len(texts) - len(set(texts)),
        "withheld_trees": treebank.withheld_trees,
        "wordless_trees": treebank.wordless_trees,
        "headless_clauses": treebank.headless_clauses,
        "unlabelled_predicates": unlabelled,
        "ignored_files": treebank.ignored_files,
        "heads": {kind or "not stated": [kinds[kind], with_pronoun[kind]] for kind in sorted(kinds, key=str)},
        "configs": {
            config: {
                "splits": {split: _count_rows(rows) for split, rows in splits.items()},
                "leaks": sum(kinds[kind] for kind in CONFIGS[config].kinds) - sum(map(len, splits.values())),
            }
            for config, splits in configs.items()
        },
    }


def _count_rows(rows: list[Row]) -> list[int]:
    """Count the sentences, the predicates with a zero pronoun and those without."""
    without = sum(row["label"] == NONE for row in rows)
    return [len({row["sentence_id"] for row in rows}), len(rows) - without, without]


def describe(counts: Mapping[str, Any]) -> str:
    """Lay out the result of `count` as plain text."""
    lines = [
        f"{counts['files']:,} files, {counts['trees']:,} trees ({counts['repeated_trees']:,} repeat another's text)"
    ]
    left_out = {
        "trees whose words are withheld (⛔)": counts["withheld_trees"],
        "trees with no words": counts["wordless_trees"],
        "clauses with no verb, adjective or noun as their head": counts["headless_clauses"],
        "predicates whose zero pronouns or clause are null": counts["unlabelled_predicates"],
    }
    lines += [f"Left out, {what}: {number:,}" for what, number in left_out.items() if number]
    if counts["ignored_files"]:
        lines.append(f"Files with no trees: {', '.join(counts['ignored_files'])}")
    lines += ["", f"{'head':<14}{'predicates':>10}{'with zero pronoun':>20}"]
    lines += [f"{kind:<14}{total:>10,}{zero:>20,}" for kind, (total, zero) in counts["heads"].items()]
    for config, table in counts["configs"].items():
        lines += ["", f"{config:<14}{'sentences':>10}{'with zero pronoun':>20}{'without':>18}"]
        splits = table["splits"] | {"all": [sum(column) for column in zip(*table["splits"].values(), strict=True)]}
        for split, (sentences, *cells) in splits.items():
            zero, other = (f"{cell:,} ({cell / max(1, sum(cells)):.1%})" for cell in cells)
            lines.append(f"{split:<14}{sentences:>10,}{zero:>20}{other:>18}")
        if table["leaks"]:
            lines.append(f"Left out, held-out predicates whose sentence stands in an earlier split: {table['leaks']:,}")
    return "\n".join(lines)


def describe_questions(config: str, data: SquadData) -> str:
    """Count the questions of each split and case, and list what was repaired or left out."""
    lines = [f"{config:<14}{'questions':>10}{'answerable':>12}"]
    for split, rows in data.splits.items():
        answerable = Counter(row.get("case") for row in rows if row["answers"]["text"])
        cases = ", ".join(f"{case} {answerable[case]:,}" for case in TEMPLATES if answerable[case])
        lines.append(f"{split:<14}{len(rows):>10,}{answerable.total():>12,}  {cases}".rstrip())
    return "\n".join(lines + data.faults())
