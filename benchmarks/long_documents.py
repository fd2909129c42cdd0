"""Recall of omitted arguments by how far back the antecedent stands; then time and memory as one document grows.

    python benchmarks/long_documents.py MODEL [--split test] [--sentences 1000 10000]

Recall is of ガ, ヲ, ニ and ガ２ with given predicates, on Wikipedia and J-CRe3 together, for arguments that are no
exophor. The long documents are Keyaki's sentences, as a Markdown list. Each is analysed in a process of its own.
"""

import argparse
import resource
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context

import zp_hf
from zp_hf.annotation import index_at
from zp_hf.corpora.corpus import Corpus
from zp_hf.document import Document
from zp_hf.evaluation.arguments import score_arguments
from zp_hf.evaluation.tables import format_table
from zp_hf.inference.layout import laid_out
from zp_hf.schema import BASIC, FULL
from zp_hf.spans import Predicate

DISTANCES = {"0": range(1), "1": range(1, 2), "2": range(2, 3), "3 to 5": range(3, 6), "6 or more": range(6, 10**6)}


def at_distance(document: Document, predicate: Predicate, distances: range) -> list[str]:
    """Name the omitted cases whose nearest mention stands this many sentences back."""
    own, cases = index_at(document.sentences, predicate.start), []
    for case, listed in ((case, predicate.by_case()[case]) for case in BASIC.cases):
        if listed and listed[0].omitted and not all(a.optional for a in listed) and all(a.end for a in listed):
            cases += [case] * (own - max(index_at(document.sentences, (a.end or 0) - 1) for a in listed) in distances)
    return cases


def recall_rows(model: str, gold: Sequence[Document]) -> list[list[str]]:
    found, rows = zp_hf.pipeline(model).annotator(gold, given=True), []
    for name, distances in DISTANCES.items():
        asked = [d.with_layer("known_cases", (at_distance(d, p, distances) for p in d.predicates)) for d in gold]
        count = sum(len(predicate.by_case()) for document in asked for predicate in document.predicates)
        rows.append([name, f"{count:,}", f"{100 * score_arguments(asked, found).get('omitted_recall', 0):.1f}"])
    return rows


def cost(model: str, text: str) -> str:
    (analyze := zp_hf.pipeline(model))(text[:2000], markup="markdown")
    times = [time.perf_counter()]
    document = laid_out(Document(None, text), "markdown")[0]
    times.append(time.perf_counter())
    document = analyze(document)
    times.append(time.perf_counter())
    document.restore()
    prose, analysis, restoring = (end - start for start, end in pairwise([*times, time.perf_counter()]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return f"prose {prose:.2f} s, analysis {analysis:.1f} s, restoring {restoring:.2f} s, peak {peak:.2f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--split", default="test")
    parser.add_argument("--sentences", type=int, nargs="*", default=[1000, 10_000])
    args = parser.parse_args()
    lines = [d.text_of(sentence) for d in zp_hf.load_documents("train") for sentence in d.sentences]
    for count in args.sentences:
        text = "".join(f"- {line}\n" for line in lines[:: len(lines) // count][:count])
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            print(f"{count:,} sentences: {pool.submit(cost, args.model, text).result()}")
    gold = [d for name in ("@wikipedia", "@jcre3") for d in Corpus.open(name, "default", FULL).documents(args.split)]
    print(format_table(["sentences back", "arguments", "recall"], recall_rows(args.model, gold)))


if __name__ == "__main__":
    main()
