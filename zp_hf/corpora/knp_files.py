"""Cut KNP files into documents, and deal those to the splits."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import rhoknp
from rhoknp.utils.comment import extract_did_and_sid

from zp_hf.corpora.knp import KnpText
from zp_hf.corpora.splits import SPLITS, split_named_in, split_of, stated_split, unique
from zp_hf.errors import ZpError
from zp_hf.files.sources import SourceFile
from zp_hf.schema import BASIC, Labels

_SENTENCE_IDS = [rhoknp.Sentence.SID_PAT_KWDLC, rhoknp.Sentence.SID_PAT_WAC, rhoknp.Sentence.SID_PAT]
_ARGUMENT_LISTS = ("split_for_pas", "full")  # KWDLC and the Kyoto Text Corpus have other lists for parsing
_WORD = re.compile(r"^(?![#*+] |EOS$)\S+", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class KnpSource:
    """One document, not yet parsed. `split` is the one that its file names. `is_named` if its sentence IDs name it."""

    id: str
    place: str
    text: str
    split: str | None = None
    is_named: bool = True

    def parse(self, labels: Labels = BASIC, joins_conjuncts: bool = True) -> KnpText:
        """rhoknp keeps entities in one table for all documents, so they are read at once."""
        logger, place = logging.getLogger("rhoknp"), f"{self.place}, document {self.id}"
        level = logger.level
        logger.setLevel(logging.ERROR)  # it warns a thousand times, of annotations that are not used here
        try:
            text = KnpText(self.id, rhoknp.Document.from_knp(self.text), labels, joins_conjuncts)
            text.nouns  # noqa: B018
        except (ValueError, AssertionError, AttributeError, IndexError, KeyError) as error:
            raise ZpError(f"{place}: this is not KNP format ({error}). Correct it.") from None
        finally:
            logger.setLevel(level)
        sizes = {sentence.sid: len(sentence.base_phrases) for sentence in text.parsed.sentences}
        for phrase in text.parsed.base_phrases:
            for tag in (tag for tag in phrase.rel_tags if tag.sid is not None):
                if (tag.base_phrase_index or 0) >= sizes.get(tag.sid or phrase.sentence.sid, 0):
                    raise ZpError(f"{place}: {tag.to_fstring()} points at no phrase of it. Correct its sid and id.")
        return text


def split_knp(files: Iterable[SourceFile], notes: list[str]) -> dict[str, list[KnpSource]]:
    """Go by the corpus's `*.id` lists, or else by the files' names, or else 8:1:1 by a hash of the documents' IDs.

    Where an ID or a whole text stands in two splits, the later split keeps it.
    """
    files = list(files)
    lists = [file for file in files if file.path.suffix.lower() == ".id" and split_named_in(file.path.name)]
    lists = [file for file in lists if file.path.parent.name in _ARGUMENT_LISTS] or lists
    listed = {i: s for s in SPLITS for f in lists if split_named_in(f.path.name) == s for i in f.text().split()}
    found = [source for file in files if file.path.suffix.lower() != ".id" for source in documents_in(file)]
    annotated = {source.id for source in found if "<rel " in source.text}
    if found and not annotated:
        raise ZpError(f"{found[0].place}: no document has a <rel> tag. Give KNP files with annotated relations.")
    left_out = Counter({"they have no relations": len({source.id for source in found} - annotated)})
    dealt: dict[str, list[KnpSource]] = {split: [] for split in SPLITS}
    for source in _distinct(source for source in found if "<rel " in source.text):
        if split := listed.get(source.id) if lists else source.split or split_of(source.id):
            dealt[split].append(source)
        else:
            left_out["no split lists them"] += 1
    later: set[str] = set()
    for split, sources in reversed(dealt.items()):
        texts = ["".join(_WORD.findall(source.text)) for source in sources]
        dealt[split] = [source for source, text in zip(sources, texts, strict=True) if text not in later]
        left_out["a later split has their text"] += len(sources) - len(dealt[split])
        later.update(texts)
    notes += (f"Documents left out because {reason}: {count:,}" for reason, count in left_out.items() if count)
    return dealt


def _distinct(sources: Iterable[KnpSource]) -> Iterator[KnpSource]:
    """Keep one of equal copies. Documents whose sentences are only numbered are named after their files."""
    seen: dict[str, KnpSource] = {}
    names: Counter[str] = Counter()
    for source in sources:
        if not source.is_named:
            yield replace(source, id=unique(source.id, names))
        elif (first := seen.setdefault(source.id, source)) is source:
            yield source
        elif first.text != source.text or first.split != source.split:
            raise ZpError(f"{source.place}: the document {source.id} is in {first.place} too. Keep one of them.")


def documents_in(file: SourceFile) -> Iterator[KnpSource]:
    """A file may hold many documents, as the Kyoto Text Corpus's do. Their sentence IDs tell them apart."""
    documents: dict[str, list[str]] = {}
    lines: list[str] | None = None
    seen: set[str] = set()
    for number, line in enumerate((line.rstrip(" \t") for line in re.split("\r\n?|\n", file.text())), 1):
        place = f"{file.place}, line {number}"
        if line.startswith("# S-ID:"):
            if lines is not None:
                raise ZpError(f"{place}: the sentence before has no EOS, which KNP format needs. Add it.")
            document, sentence, _ = extract_did_and_sid(line, _SENTENCE_IDS)
            if (sentence := sentence or line) in seen:
                raise ZpError(f"{place}: the sentence ID {sentence} stands twice. Give each sentence its own.")
            seen.add(sentence)
            lines = documents.setdefault(document or "", [])
        if line and lines is None:
            raise ZpError(f"{place}: no `# S-ID:` line opens this sentence. Give a file in KNP format.")
        if line and lines is not None:
            lines.append(line)
            lines = None if line == "EOS" else lines
    if lines is not None:
        raise ZpError(f"{file.place}: the last sentence has no EOS, which KNP format needs. Is the file cut short?")
    for id_, own in documents.items():
        yield KnpSource(id_ or file.name, file.place, "\n".join(own), stated_split(file.path), bool(id_))
