"""Score restored text on the model-labelled documents of documents.txt, and on KWDLC from raw text.

    python benchmarks/restoration_quality.py MODEL [--held_out] [--show] [--threshold T]

Every other document is held out. Without --held_out, the others are scored, and KWDLC's validation split.
An insertion is right if its words name a gap of that case, and it stands at one of that clause's marked places.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import zp_hf
from zp_hf.evaluation.restoration import score_restoration
from zp_hf.evaluation.tables import format_table
from zp_hf.japanese.restoration import Insertion

PEOPLE = {"author": "I", "reader": "you"}


class Gap(NamedTuple):
    cases: str
    names: list[str]
    places: tuple[int, ...]
    is_optional: bool

    def takes(self, insertion: Insertion) -> bool:
        words = insertion.text.strip("（）") if insertion.kind == "gloss" else insertion.text[:-1]
        case, name = insertion.argument.case.replace("=", "同"), PEOPLE.get(insertion.argument.exophor or "", words)
        return case in self.cases and name in self.names and insertion.offset in self.places


class Example(NamedTuple):
    kind: str
    markup: str
    source: Any
    gaps: list[Gap]


def examples() -> Iterator[Example]:
    parts = re.split(r"^=== (\w+) (\w+)\n", Path(__file__).with_name("documents.txt").read_text("utf-8"), flags=re.M)
    for kind, markup, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        roles = re.findall(r"^(\w+): ", body, re.M) if markup == "messages" else []
        text, gaps = "", list[Gap]()
        pieces = re.split("⟦(.*?)∥(.*?)⟧", re.sub(r"(?m)^\w+: ", "", body) if roles else body, flags=re.S)
        for before, listed, clause in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
            text += before
            places = tuple(len(text := text + phrase) - len(phrase) for phrase in clause.split("¦"))
            for cases, _, names in (gap.partition("=") for gap in listed.split(",")):
                gaps.append(Gap(cases, names.rstrip("?").split("|"), places, names.endswith("?")))
        text += pieces[-1]
        messages = [{"role": role, "content": line} for role, line in zip(roles, text.split("\n"), strict=False)]
        yield Example(kind, "plain" if roles else markup, messages or text, gaps)


def count(example: Example, insertions: list[Insertion], last_turn: int) -> Counter[str]:
    filled = [next((gap for gap in example.gaps if gap.takes(own)), None) for own in insertions]
    wanted = [gap for gap in example.gaps if not gap.is_optional]
    people = [gap for gap in wanted if gap.names[0] in PEOPLE.values()]
    counts = Counter(documents=1, inserted=len(filled), right=sum(map(bool, filled)), gaps=len(wanted))
    counts.update(filled=sum(gap in filled for gap in wanted), people=len(people))
    counts.update(people_filled=sum(gap in filled for gap in people))
    for insertion, gap in zip(insertions, filled, strict=True):
        is_person = bool(insertion.argument.exophor)
        counts.update(people_inserted=is_person, people_right=is_person and bool(gap))
    counts.update(gains=any(gap in filled for gap in wanted if gap not in people and gap.places[0] >= last_turn))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--held_out", action="store_true")
    parser.add_argument("--show", action="store_true", help="print each restored text, and its wrong insertions")
    parser.add_argument("--threshold", type=float)
    args = parser.parse_args()
    analyze, totals = zp_hf.pipeline(args.model), defaultdict[str, Counter[str]](Counter)
    for example in list(examples())[args.held_out :: 2]:
        document = analyze(example.source, markup=example.markup)
        insertions = document.insertions(args.threshold)
        for name in (example.kind, "all"):
            totals[name].update(count(example, insertions, document.turns[-1].start if document.turns else 0))
        if args.show:
            wrong = [own.text for own in insertions if not any(gap.takes(own) for gap in example.gaps)]
            print(document.restore(args.threshold).strip(), f"wrong: {wrong}\n", sep="\n")
    rows = [[kind, f"{n['right']} of {n['inserted']}", f"{n['filled']} of {n['gaps']}"] for kind, n in totals.items()]
    print(format_table(["", "insertions that are right", "gaps that are filled"], rows))
    print("Support chats whose last turn gains what it is about: {gains} of {documents}".format_map(totals["support"]))
    people = "{people_filled} of {people} restored; {people_right} of {people_inserted} right"
    print("The I and you of business dialogues:", people.format_map(totals["business"]))
    gold = zp_hf.load_documents("test" if args.held_out else "validation", data_dir="@kwdlc")
    scores = score_restoration(gold, analyze([document.text for document in gold]), args.threshold)
    print("KWDLC precision / recall / F1:", " / ".join(f"{100 * value:.1f}" for value in scores.values()))


if __name__ == "__main__":
    main()
