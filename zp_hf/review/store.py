"""An analysis under review, and the file that keeps its decisions."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from zp_hf.corpora.document_files import read_documents
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.evaluation.arguments import labels_of
from zp_hf.files.jsonl import to_line
from zp_hf.files.sources import read_file
from zp_hf.files.writing import write_whole
from zp_hf.review.verdicts import Doubt, Verdict, least_sure_first, unreviewed, verdict_in, with_verdict
from zp_hf.spans import Span


class StaleError(ZpError):
    """The decision was made without seeing a later one."""


class Review:
    """Decisions are known by their document's ID and text, so they outlast a new analysis of the same texts."""

    def __init__(self, source: Path, output: Path) -> None:
        self.documents = list({_key(own): own for own in read_documents(read_file(source))}.values())
        self.doubts, self.cases = least_sure_first(self.documents), labels_of(self.documents).cases
        if not self.doubts:
            raise ZpError(f"{source}: it has no argument to review. Give the JSON lines that `zp-hf analyze` wrote.")
        if any(own.false_predicates is not None for own in self.documents):
            raise ZpError(f"{source}: it holds the decisions of a review. To go on with that, give the analysis.")
        earlier = read_reviewed(output) if output.exists() else []
        self.output, self._keys = output, list(map(_key, self.documents))
        self._reviewed = {_key(own): own for own in earlier}
        self._lines = {key: to_line(own.to_dict()) for key, own in self._reviewed.items()}
        if len(self._reviewed) < len(earlier):
            raise ZpError(f"{output}: it has a document twice. Keep one of them, or give another --output.")

    def reviewed(self, number: int) -> Document:
        """Give a document with its decisions alone."""
        return self._reviewed.get(self._keys[number]) or unreviewed(self.documents[number])

    def count(self) -> int:
        """Count the decisions: each case, and each predicate that was only added or removed."""
        return sum(map(count_decisions, self._reviewed.values()))

    def is_open(self, doubt: Doubt) -> bool:
        reviewed = self._reviewed.get(self._keys[doubt.document])
        verdict = reviewed and verdict_in(reviewed, doubt.predicate)
        return not verdict or (verdict.is_predicate and doubt.case not in verdict.cases)

    def decide(self, number: int, span: Span, before: Verdict | None, after: Verdict | None) -> None:
        """Change the verdict on some words from `before` to `after`. When this returns, the change is on disk."""
        if not 0 <= number < len(self.documents):
            raise ZpError(f"there is no document {number}. Load the page again.")
        if verdict_in(reviewed := self.reviewed(number), span) != before:
            raise StaleError("this was decided in another tab meanwhile. Look at it again.")
        if after and (unknown := set(after.cases) - set(self.cases)):
            raise ZpError(f"there is no case {min(unknown)!r}. Choose among {' '.join(self.cases)}.")
        if after and after.is_predicate and not (before and before.is_predicate):
            self._refuse_overlap(self.documents[number], reviewed, span)
        changed, key = with_verdict(reviewed, span, after), self._keys[number]
        lines = self._lines | {key: to_line(changed.to_dict()) if count_decisions(changed) else ""}
        write_whole(self.output, "".join(lines.values()))
        self._lines, self._reviewed[key] = lines, changed

    def _refuse_overlap(self, found: Document, reviewed: Document, span: Span) -> None:
        standing = [own for own in found.predicates if own.shift(0) not in (reviewed.false_predicates or ())]
        is_new = all(own.shift(0) != span for own in standing)
        for own in (*(standing if is_new else ()), *reviewed.predicates):
            if own.start < span.end and span.start < own.end:
                raise ZpError(f"these words overlap the predicate {own.text}. Remove that one first.")


@contextmanager
def open_review(source: Path, output: Path | None) -> Iterator[Review]:
    """Keep the file of decisions for this process alone."""
    output = output or source.with_name(f"{source.stem}.reviewed.jsonl")
    if not source.is_file():
        raise ZpError(f"{source}: no such file. Give the JSON lines that `zp-hf analyze` wrote.")
    try:
        lock = FileLock(output.with_name(f".{output.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise ZpError(f"{output}: another `zp-hf review` is writing to it. Use that one's page, or stop it.") from None
    with lock:
        yield Review(source, output)


def read_reviewed(path: Path) -> list[Document]:
    """Refuse any other Documents, whose answers may be a model's."""
    documents = read_documents(read_file(path))
    if any(own.false_predicates is None for own in documents):
        raise ZpError(f"{path}: this is not the file of decisions that `zp-hf review` writes. Name another.")
    return documents


def count_decisions(reviewed: Document) -> int:
    return sum(len(own.cases) or 1 for own in reviewed.predicates) + len(reviewed.false_predicates or ())


def _key(document: Document) -> tuple[str, str]:
    return json.dumps(document.id), document.text
