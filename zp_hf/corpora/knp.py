"""Read corpora in KNP format, such as KWDLC, into Documents with arguments."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import PurePosixPath

import rhoknp
from rhoknp.cohesion import ArgumentType, EndophoraArgument, ExophoraArgument, ExophoraReferentType
from rhoknp.utils.comment import extract_did_and_sid

from zp_hf.corpora.knp_phrases import extent, find_noun_phrase, find_predicate
from zp_hf.corpora.sources import SourceFile
from zp_hf.corpora.splits import SPLITS, split_named_in, split_of
from zp_hf.document import Argument, Case, Document, Exophor, Predicate, Sentence, Span
from zp_hf.errors import ZpError, quiet

EXOPHORS = {
    ExophoraReferentType.WRITER: Exophor.AUTHOR,
    ExophoraReferentType.READER: Exophor.READER,
    ExophoraReferentType.UNSPECIFIED_PERSON: Exophor.UNSPECIFIED,
}
"""As in published work, other exophors, such as an unspecified situation, count as no argument."""
_OMITTED = (ArgumentType.OMISSION, ArgumentType.EXOPHORA)
_SENTENCE_IDS = [rhoknp.Sentence.SID_PAT_KWDLC, rhoknp.Sentence.SID_PAT_WAC, rhoknp.Sentence.SID_PAT]


@dataclass(frozen=True)
class KnpText:
    """One document in KNP format, and how its base phrases lie in the text, which has a sentence on each line."""

    parsed: rhoknp.Document

    @cached_property
    def _origins(self) -> list[int]:
        return [0, *accumulate(len(sentence.text) + 1 for sentence in self.parsed.sentences)]

    @cached_property
    def text(self) -> str:
        return "\n".join(sentence.text for sentence in self.parsed.sentences)

    @cached_property
    def extents(self) -> list[Span]:
        """The place of each base phrase."""
        return [self._placed(phrase, extent(phrase)) for phrase in self.parsed.base_phrases]

    @cached_property
    def predicates(self) -> list[tuple[rhoknp.BasePhrase, Predicate]]:
        """Each predicate, with its base phrase."""
        predicates = []
        for phrase in self.parsed.base_phrases:
            if found := find_predicate(phrase):
                span, arguments = self._placed(phrase, found[0]), [a for c in Case for a in self._arguments(phrase, c)]
                text = self.text[span.start : span.end]
                predicates.append((phrase, Predicate(span.start, span.end, text, arguments=arguments, kind=found[1])))
        return predicates

    def document(self) -> Document:
        """Give the Document. It is partial, because these corpora draw the line around predicates elsewhere."""
        sentences = [
            Sentence(origin, origin + len(sentence.text), sentence.sid)
            for origin, sentence in zip(self._origins, self.parsed.sentences, strict=False)
            if sentence.text
        ]
        return Document(self.parsed.doc_id, self.text, sentences, [p for _, p in self.predicates], partial=True)

    def _placed(self, phrase: rhoknp.BasePhrase, span: Span) -> Span:
        return span.shift(self._origins[phrase.sentence.index])

    def _arguments(self, phrase: rhoknp.BasePhrase, case: Case) -> list[Argument]:
        """List the annotated arguments, direct ones first, then the other mentions that cohesion-tools accepts."""
        names = [case.value, "判ガ"] if case == Case.NOMINATIVE else [case.value]
        if not any(phrase.pas.get_arguments(name, relax=False) for name in names):
            return []
        found = [argument for name in names for argument in phrase.pas.get_arguments(name, include_nonidentical=True)]
        annotated = phrase.pas.get_arguments(case.value, relax=False)
        # rhoknp keeps an entity's mentions in a set, whose order differs from run to run.
        found.sort(key=lambda argument: (argument not in annotated, argument.type in _OMITTED, _rank(argument)))
        return list(dict.fromkeys(filter(None, (self._argument(phrase, case, argument) for argument in found))))

    def _argument(
        self, predicate: rhoknp.BasePhrase, case: Case, argument: EndophoraArgument | ExophoraArgument
    ) -> Argument | None:
        if isinstance(argument, ExophoraArgument):
            exophor = EXOPHORS.get(argument.exophora_referent.type)
            return Argument(case, True, exophor=exophor) if exophor else None
        phrase = argument.base_phrase
        if phrase is predicate or phrase.sentence.index > predicate.sentence.index:
            return None
        span = self._placed(phrase, find_noun_phrase(phrase))
        omitted = argument.type in _OMITTED
        return Argument(case, omitted, span.start, span.end, self.text[span.start : span.end])


def _rank(argument: EndophoraArgument | ExophoraArgument) -> int:
    if isinstance(argument, ExophoraArgument):
        return list(ExophoraReferentType).index(argument.exophora_referent.type) - len(ExophoraReferentType)
    return argument.base_phrase.global_index


@dataclass(frozen=True, slots=True)
class KnpSource:
    """One document, not yet parsed."""

    id: str
    place: str
    text: str

    def parse(self) -> KnpText:
        """rhoknp keeps entities in one table for all documents. So use the result before parsing another."""
        try:
            with quiet("rhoknp"):  # it warns a thousand times, of annotations that are not used here
                parsed = KnpText(rhoknp.Document.from_knp(self.text))
                parsed.predicates  # noqa: B018 (read the entities now)
        except (ValueError, AssertionError, AttributeError, IndexError, KeyError) as error:
            raise ZpError(f"{self.place}, document {self.id}: this is not KNP format ({error}). Correct it.") from None
        return parsed


def is_knp_file(path: PurePosixPath) -> bool:
    """Whether a file holds annotated documents, or lists the IDs of a split."""
    return path.suffix.lower() in (".knp", ".id")


def holds_knp(files: Iterable[SourceFile]) -> bool:
    """Whether a source is a KNP corpus. Any JSON in it is then metadata."""
    return any(file.path.suffix.lower() == ".knp" for file in files)


def split_knp(files: Iterable[SourceFile]) -> dict[str, list[KnpSource]]:
    """Deal the documents to the splits that the corpus's `*.id` files list, or else 8:1:1 by a hash of their IDs.

    Documents that no list names are under `unlisted`. Where KWDLC has two sets of lists, `split_for_pas` is used.
    """
    files = list(files)
    lists = [file for file in files if file.path.suffix.lower() == ".id" and split_named_in(file.path.name)]
    lists = [file for file in lists if file.path.parent.name == "split_for_pas"] or lists
    listed = {id_: split_named_in(file.path.name) for file in lists for id_ in file.text().split()}
    splits: dict[str, list[KnpSource]] = {split: [] for split in (*SPLITS, "unlisted")}
    for file in files:
        if file.path.suffix.lower() != ".id":
            for source in _documents(file):
                splits[(listed.get(source.id) or "unlisted") if lists else split_of(source.id)].append(source)
    return splits


def _documents(file: SourceFile) -> Iterator[KnpSource]:
    """A file may hold many documents, as the Kyoto Text Corpus's do. Their sentence IDs tell them apart."""
    documents: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in (line.rstrip(" \t") for line in re.split("[\r\n]", file.text())):
        if line.startswith("# S-ID:"):
            lines = documents.setdefault(extract_did_and_sid(line, _SENTENCE_IDS)[0] or file.path.stem, [])
        elif line.strip() and not documents:
            raise ZpError(f"{file.place}: it does not open with a `# S-ID:` line. Give a file in KNP format.")
        lines.append(line)
    return (KnpSource(id_, file.place, "\n".join(lines)) for id_, lines in documents.items())
