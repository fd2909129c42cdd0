"""Choose passages of a domain, and ask about them. The analyser stands in for the paper's KNP."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from zp_hf.crowd.tasks import AUTHOR, OTHER, UNSURE, Kind, Task, task_id
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.extras import import_extra
from zp_hf.japanese.questions import SENTENCES, TEMPLATES, inflected
from zp_hf.spans import Predicate, Span

_IN_DOMAIN = 3
_FORMAL_NOUNS = {"こと", "事", "もの", "ため", "為", "よう", "とき", "ところ", "はず", "わけ"}


@dataclass(frozen=True)
class Passage:
    """Four sentences of a document, their predicates, and the omitted arguments of the last."""

    document: Document
    span: Span
    predicates: list[Predicate]
    gaps: list[tuple[Predicate, str]]

    @property
    def text(self) -> str:
        return self.document.text_of(self.span)


@dataclass
class Selector:
    """Keeps passages that hold a keyword, if there are any, and whose sentences `classify` mostly accepts, if given."""

    keywords: Collection[str] = ()
    classify: Callable[[list[str]], Sequence[bool]] | None = None
    cases: Collection[str] = tuple(TEMPLATES)
    passed_over: Counter[str] = field(default_factory=Counter)
    """Why runs of four sentences were not chosen."""

    def select(self, documents: Iterable[Document]) -> Iterator[Passage]:
        """No two passages share a sentence, so none can leak from one split into another."""
        keywords, used = [_folded(keyword) for keyword in self.keywords], set[str]()
        for document in documents:
            sentences = document.by_sentence()
            texts = [document.text_of(sentence) for sentence, _ in sentences]
            self.passed_over["documents of fewer than four sentences"] += len(sentences) < SENTENCES
            for first in range(len(sentences) - SENTENCES + 1):
                group, own = sentences[first : first + SENTENCES], texts[first : first + SENTENCES]
                gaps = [
                    (p, a.case) for p in group[-1][1] for a in p.arguments or [] if a.omitted and a.case in self.cases
                ]
                heads = [predicate for _, predicates in group for predicate in predicates]
                passage = Passage(document, Span(group[0][0].start, group[-1][0].end), heads, gaps)
                if used.intersection(own):
                    reason = "runs that share a sentence with a chosen passage"
                elif not all(predicates for _, predicates in group):
                    reason = "runs with a sentence that has no predicate"
                elif not gaps:
                    reason = "runs whose last sentence omits no argument"
                elif keywords and not any(map(_folded(passage.text).__contains__, keywords)):
                    reason = "runs with no keyword"
                elif self.classify and sum(self.classify(own)) < _IN_DOMAIN:
                    reason = "runs that the classifier puts outside the domain"
                else:
                    used.update(own)
                    yield passage
                    continue
                self.passed_over[reason] += 1


def load_classifier(name: str, label: str, device: str | None = None) -> Callable[[list[str]], list[bool]]:
    """Load a text-classification model that gives `label` to sentences of the domain."""
    from transformers import pipeline

    from zp_hf.inference.torch_pipeline import checked_device

    place = device and checked_device(device)
    try:
        classifier = pipeline(
            "text-classification", name, device=place, trust_remote_code=False, model_kwargs={"use_safetensors": True}
        )
    except (OSError, ValueError) as error:
        raise ZpError(f"{name}: cannot load this classifier ({error}). Give a folder or Hub ID.") from error
    if label not in (labels := list(classifier.model.config.id2label.values())):
        raise ZpError(f"{name} has the labels {', '.join(labels)}. Give the domain's as --label.")
    return lambda sentences: [result["label"] == label for result in classifier(sentences, truncation=True)]


def choosing_tasks(passage: Passage) -> Iterator[Task]:
    """Ask for each omitted argument, with the passage's nouns as choices."""
    text, origin = passage.text, passage.span.start
    nouns = _nouns(text, [predicate.shift(-origin) for predicate in passage.predicates])
    for predicate, case in passage.gaps:
        phrase = inflected(passage.document.text, predicate, passage.span.end).shift(-origin)
        # A choice stands for its last mention before the predicate, or else for its first after it.
        mentions = sorted(nouns, key=lambda noun: (noun.start < phrase.start, -abs(noun.start - phrase.start)))
        offsets = {text[noun.start : noun.end]: noun.start for noun in mentions if not phrase.holds(noun)}
        answers = {
            noun: offsets[noun] for noun in sorted(offsets, key=text.index) if noun not in (AUTHOR, OTHER, UNSURE)
        }
        question, place = TEMPLATES[case].format(text[phrase.start : phrase.end]), [phrase.start, phrase.end]
        yield Task(
            task_id(text, place, str(case)), Kind.CHOOSE, _source(passage), text, question, answers, str(case), place
        )


def writing_tasks(passage: Passage) -> Iterator[Task]:
    """Ask for a question about the passage, with its answer."""
    yield Task(task_id(passage.text), Kind.WRITE, _source(passage), passage.text)


def _source(passage: Passage) -> str:
    return "" if passage.document.id is None else str(passage.document.id)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@cache
def _tagger() -> Any:
    dictionary = import_extra("unidic_lite", "ja").DICDIR
    return import_extra("fugashi", "ja").Tagger(f'-d "{dictionary}" -r "{dictionary}/mecabrc"')


def _nouns(text: str, predicates: Sequence[Span]) -> list[Span]:
    """Join neighbouring nouns into compounds, and leave out the nouns of する verbs."""
    nouns: list[Span] = []
    end = 0
    for word in _tagger()(text.replace("\0", " ")):
        start = text.index(word.surface, end)
        end, kind = start + len(word.surface), word.feature
        joins = bool(nouns) and nouns[-1].end == start
        if kind.pos1 in ("名詞", "代名詞", "接頭辞") or (joins and (kind.pos1, kind.pos2) == ("接尾辞", "名詞的")):
            nouns.append(Span(nouns.pop().start if joins else start, end))
    verbs = {p.end for p in predicates if text.startswith(("し", "す", "さ", "せ", "でき"), p.end)}
    return [noun for noun in nouns if noun.end not in verbs and text[noun.start : noun.end] not in _FORMAL_NOUNS]
