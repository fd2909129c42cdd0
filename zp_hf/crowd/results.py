"""Write counted questions as SQuAD v2, and describe them."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from zp_hf.corpora.rows import Row
from zp_hf.corpora.splits import SPLITS, split_of
from zp_hf.corpora.squad import passage_of
from zp_hf.crowd.counting import Tally
from zp_hf.crowd.tasks import AUTHOR

_FIRST_PERSON = {AUTHOR, "私", "わたし", "僕", "ぼく", "俺", "自分"}
_ASKS_FOR = re.compile("(?:誰|だれ|何|なに|どこ|どれ|どちら)([がをに])")
_CASES = {"が": "ガ", "を": "ヲ", "に": "ニ"}


def write_squad(folder: Path, name: str, rows: Sequence[Row]) -> Counter[str]:
    """Deal the rows 8:1:1 by a hash of their passage, which is then in one split of both datasets. Give the sizes."""
    sizes: Counter[str] = Counter()
    for split in SPLITS:
        own = sorted((row for row in rows if split_of(passage_of(row)) == split), key=itemgetter("title", "context"))
        articles = [
            {"title": title, "paragraphs": [{"context": context, "qas": [_question(row) for row in group]}]}
            for (title, context), group in groupby(own, key=itemgetter("title", "context"))
        ]
        text = json.dumps({"version": "v2.0", "data": articles}, ensure_ascii=False, indent=1)
        (folder / f"{name}_{split}.json").write_text(text, encoding="utf-8")
        sizes[split] = len(own)
    return sizes


def _question(row: Row) -> Row:
    answers = [{"text": text, "answer_start": start} for text, start in zip(*row["answers"].values(), strict=True)]
    return {"id": row["id"], "question": row["question"], "answers": answers, "is_impossible": False}


def describe(tally: Tally) -> str:
    """Give the agreement, and the statistics of the paper's section 3 that need no person's judgement."""
    lines = [f"Kept {len(tally.rows):,} of {len(tally.rows) + len(tally.dropped):,} tasks."]
    lines += [f"Dropped, {reason}: {count:,}" for reason, count in Counter(r for _, r in tally.dropped).items()]
    if tally.pairs:
        lines.append(f"Pairs of workers who chose exactly alike: {tally.agreeing_pairs / tally.pairs:.1%}")
    shares: Counter[str] = Counter()
    for row in tally.rows:
        answers, asked = row["answers"]["text"], _ASKS_FOR.search(row["question"])
        shares[f"Questions that ask for {row['case'] or (_CASES[asked[1]] if asked else 'something else')}"] += 1
        if row["case"]:
            shares[f"Answered by {AUTHOR}"] += AUTHOR in answers
            shares["Answered in the first person, that included"] += not _FIRST_PERSON.isdisjoint(answers)
            shares["With several answers"] += len(answers) > 1
        else:
            shares["Answers with a number"] += bool(re.search(r"\d", answers[0]))
    return "\n".join(
        lines + [f"{what}: {count:,} ({count / len(tally.rows):.1%})" for what, count in sorted(shares.items())]
    )
