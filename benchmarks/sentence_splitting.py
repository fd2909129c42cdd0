"""Boundary F1 of the sentence splitter, on gold sentences run together. It needs no model.

    python benchmarks/sentence_splitting.py [--split test]

Each passage is joined twice: with nothing between its sentences, and with a space after each that has no final mark,
as people type unpunctuated text. The end of a passage is no boundary.
"""

import argparse
from collections.abc import Iterable, Sequence
from itertools import accumulate

import zp_hf
from zp_hf.evaluation.counting import measures
from zp_hf.evaluation.tables import format_table
from zp_hf.japanese.sentences import split_sentences

GENRES = {"speech": ("spoken", "ted", "diet"), "fiction": ("fiction", "aozora")}


def scores(passages: Iterable[Sequence[str]], gap: str) -> list[str]:
    right = answered = total = 0
    for sentences in passages:
        parts = [words + gap * words[-1].isalnum() for words in map(str.strip, sentences)]
        wanted = set(accumulate(map(len, parts[:-1])))
        found = {own.start for own in split_sentences("".join(parts))[1:]}
        right, answered, total = right + len(wanted & found), answered + len(found), total + len(wanted)
    return [f"{total:,}", " / ".join(f"{100 * own:.1f}" for own in measures("", right, answered, total).values())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test")
    split = parser.parse_args().split
    keyaki = zp_hf.load_documents(split)
    groups = {"KWDLC": zp_hf.load_documents(split, data_dir="@kwdlc")}
    groups |= {name: [d for d in keyaki if d.id.startswith(prefixes)] for name, prefixes in GENRES.items()}
    groups["together"] = [document for own in groups.values() for document in own]
    rows = []
    for name, documents in groups.items():
        if passages := [[d.text_of(sentence) for sentence in d.sentences] for d in documents]:
            rows.append([name, *scores(passages, ""), scores(passages, " ")[1]])
    print(format_table(["", "boundaries", "run together", "with spaces"], rows))


if __name__ == "__main__":
    main()
