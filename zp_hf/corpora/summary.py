"""Count a prepared dataset, and lay the counts out: for a treebank, as Table 1 of Iwata et al."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from tabulate import tabulate

from zp_hf.corpora.rows import Row
from zp_hf.corpora.splits import CONFIGS
from zp_hf.corpora.squad import SquadData
from zp_hf.corpora.treebank import Treebank
from zp_hf.japanese.questions import TEMPLATES
from zp_hf.schema import NONE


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
    heads = [[kind, *numbers] for kind, numbers in counts["heads"].items()]
    lines += ["", _table(heads, ["head", "predicates", "with zero pronoun"])]
    for config, table in counts["configs"].items():
        splits = table["splits"] | {"all": [sum(column) for column in zip(*table["splits"].values(), strict=True)]}
        rows = [
            [split, sentences, *(f"{cell:,} ({cell / max(1, sum(cells)):.1%})" for cell in cells)]
            for split, (sentences, *cells) in splits.items()
        ]
        lines += ["", _table(rows, [config, "sentences", "with zero pronoun", "without"])]
        if table["leaks"]:
            lines.append(f"Left out, predicates whose sentence stands in another split: {table['leaks']:,}")
    return "\n".join(lines)


def describe_questions(config: str, data: SquadData) -> str:
    """Count the questions of each split, and the answerable ones of each case."""
    table = []
    for split, rows in data.splits.items():
        answerable = Counter(row.get("case") for row in rows if row["answers"]["text"])
        cases = ", ".join(f"{case} {answerable[case]:,}" for case in TEMPLATES if answerable[case])
        table.append([split, len(rows), answerable.total(), cases])
    return _table(table, [config, "questions", "answerable", ""])


def _table(rows: list[list[Any]], header: list[str]) -> str:
    return tabulate(rows, header, "plain", intfmt=",", colglobalalign="right", colalign=["left"])
