"""Read SQuAD 1.1 and 2.0 files into rows, and repair what real ones get wrong."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from zp_hf.corpora.rows import Row
from zp_hf.corpora.splits import SPLITS, split_of, stated_split, unique
from zp_hf.errors import ZpError
from zp_hf.files.jsonl import SURROGATE, parse_json
from zp_hf.files.sources import SourceFile
from zp_hf.japanese.questions import preface_length

_OFFSET = re.compile(r"\s*(\d{1,9})(?:\.0*)?\s*")  # a spreadsheet or a data frame may have made text or a float of it


@dataclass
class SquadData:
    """The rows of each split, a count of each kind of repair, and the rows that could not be repaired."""

    splits: dict[str, list[Row]] = field(default_factory=lambda: {split: [] for split in SPLITS})
    repairs: Counter[str] = field(default_factory=Counter)
    left_out: list[str] = field(default_factory=list)

    def faults(self) -> list[str]:
        """Give a line for each kind of repair, and for each row that was left out."""
        counted = [f"{what[0].upper()}{what[1:]}: {number:,}" for what, number in self.repairs.items() if number]
        return counted + [f"Left out, {row}" for row in self.left_out]

    def drop_leaks(self) -> None:
        """Keep a passage only in the last split that has it, so that published test sets stay whole."""
        later: set[str] = set()
        for split in reversed(SPLITS):
            rows = self.splits[split]
            self.splits[split] = [row for row in rows if folded_passage(row) not in later]
            self.repairs[f"{split} rows left out because a later split has their context"] += len(rows) - len(
                self.splits[split]
            )
            later.update(map(folded_passage, rows))


def passage_of(row: Row) -> str:
    """Give the context without its preface."""
    return row["context"][preface_length(row["context"]) :]


def folded_passage(row: Row) -> str:
    """Give what two copies of a passage share, whatever their character widths and line ends."""
    return "".join(unicodedata.normalize("NFKC", passage_of(row)).split())


def read_squad(files: Iterable[SourceFile]) -> SquadData:
    """A file whose name or folder says train, dev, valid or test is that split. Others are dealt 8:1:1 by context."""
    data = SquadData()
    ids: Counter[str] = Counter()
    for file in files:
        split = stated_split(file.path)
        for number, (title, context, question) in enumerate(_questions(file), 1):
            given = str(question.get("id", f"{file.path.stem}-{number}"))
            try:
                if SURROGATE.search(f"{given}{title}{context}{question.get('question')}"):
                    raise ZpError("it holds half of a character, as a lone surrogate")
                row = {"title": title, "context": context} | _asked(context, question, data.repairs)
            except ZpError as error:
                data.left_out.append(f"{file.path}, question {given}: {error}".encode(errors="replace").decode())
                continue
            id_ = unique(given, ids)
            data.repairs["repeated IDs made distinct"] += id_ != given
            data.splits[split or split_of(passage_of(row))].append({"id": id_} | row)
    return data


def _questions(file: SourceFile) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    content = parse_json(file.text(), file.place)
    for number, article in enumerate(_objects(content, "data", file.place), 1):
        place = f"{file.place}, article {number}"
        for paragraph in _objects(article, "paragraphs", place):
            if not isinstance(context := paragraph.get("context"), str):
                raise ZpError(f"{place}: a paragraph has no `context` string. Give it one.")
            for question in _objects(paragraph, "qas", place):
                yield str(article.get("title") or ""), context, question


def _objects(holder: Any, key: str, place: str) -> list[Mapping[str, Any]]:
    items = holder.get(key) if isinstance(holder, dict) else None
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ZpError(f"{place}: there is no list of objects named `{key}`. Give a SQuAD 1.1 or 2.0 file.")
    return items


def _asked(context: str, question: Mapping[str, Any], repairs: Counter[str]) -> Row:
    if not isinstance(text := question.get("question"), str) or not text.strip():
        raise ZpError("it has no text")
    if question.get("is_impossible"):
        repairs["unanswerable questions whose `answers` were emptied"] += bool(question.get("answers"))
        answers = []
    else:
        given = _objects(question, "answers", "it is not marked impossible, but")
        located = [_locate(context, answer.get("text"), answer.get("answer_start")) for answer in given]
        if given and not any(located):
            raise ZpError(f"its answer {given[0].get('text')!r} is not in the context")
        pairs = list(zip(given, located, strict=True))
        repairs["answer offsets corrected"] += sum(bool(f) and f[1] != a.get("answer_start") for a, f in pairs if f)
        repairs["further answers left out because they are not in the context"] += located.count(None)
        answers = list(dict.fromkeys(filter(None, located)))
    return {"question": text, "answers": {"text": [a[0] for a in answers], "answer_start": [a[1] for a in answers]}}


def _locate(context: str, text: Any, start: Any) -> tuple[str, int] | None:
    """Find the occurrence of an answer that is nearest to its stated offset."""
    if not isinstance(text, str) or not text:
        return None
    stated = int(whole[1]) if (whole := _OFFSET.fullmatch(str(start))) else 0
    if context.startswith(text, stated):
        return text, stated
    starts = [match.start() for match in re.finditer(re.escape(text), context)]
    return (text, min(starts, key=lambda found: abs(found - stated))) if starts else None
