"""How each dataset is made from its sources."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from datasets import Features, List, Value

from zp_hf.corpora import summary
from zp_hf.corpora.catalog import Source
from zp_hf.corpora.contents import Content
from zp_hf.corpora.knp_files import split_knp
from zp_hf.corpora.pas import is_pas_file, to_questions
from zp_hf.corpora.rows import Row, to_rows
from zp_hf.corpora.splits import CONFIGS, split_documents, split_of
from zp_hf.corpora.squad import SquadData, read_squad
from zp_hf.corpora.treebank import parse_treebank
from zp_hf.errors import ZpError
from zp_hf.japanese.questions import parse_question

_SQUAD_COLUMNS = {
    "id": Value("string"),
    "title": Value("string"),
    "context": Value("string"),
    "question": Value("string"),
    "answers": {"text": List(Value("string")), "answer_start": List(Value("int32"))},
}


@dataclass(frozen=True)
class Converted:
    """The rows of each config and split, a report on them in plain text, and the counts behind it."""

    configs: Mapping[str, Mapping[str, list[Row]]]
    report: str
    counts: Mapping[str, Any]


@dataclass(frozen=True)
class DatasetKind:
    """`defaults` are its sources when none is given. `convert` adds to a list what the user should know of them."""

    name: str
    configs: tuple[str, ...]
    features: Features
    defaults: tuple[str, ...]
    convert: Callable[[Sequence[Source], list[str]], Converted]


def _npcmj_zp(sources: Sequence[Source], notes: list[str]) -> Converted:
    (source,) = sources
    treebank = parse_treebank(source.take([Content.PASSAGES], notes)[Content.PASSAGES], source.place)
    splits = {config: split_documents(treebank.passages, config, treebank.stated_splits) for config in CONFIGS}
    configs = {config: {split: list(to_rows(part)) for split, part in own.items()} for config, own in splits.items()}
    if not any(rows for splits in configs.values() for rows in splits.values()):
        raise ZpError(f"{source.place}: its trees have no clause with a predicate. Give trees with IP nodes.")
    counts = summary.count(treebank, configs)
    return Converted(configs, summary.describe(counts), counts)


def _pas_qa(sources: Sequence[Source], notes: list[str]) -> Converted:
    groups = [source.take([Content.KNP, Content.QUESTIONS], notes, is_pas_file) for source in sources]
    data = read_squad(file for files in groups for file in files[Content.QUESTIONS])
    for row in (row for rows in data.splits.values() for row in rows):
        parsed = parse_question(row["question"])
        row["case"] = parsed[0].value if parsed else None
    for split, documents in split_knp((file for files in groups for file in files[Content.KNP]), notes).items():
        data.splits[split] += (
            row for document in documents for row in to_questions(document.parse(joins_conjuncts=False))
        )
    return _questions({"default": data}, sources, notes)


def _rc_qa(sources: Sequence[Source], notes: list[str]) -> Converted:
    configs = {}
    for config, source in zip(("default", "jsquad"), sources, strict=False):
        files = source.take([Content.QUESTIONS], notes, lambda path: "PAS-QA" not in path.name.upper())
        configs[config] = data = read_squad(files[Content.QUESTIONS])
        if source.name == "jaquad":  # it has no public test set, so its dev articles are dealt to two halves
            dev = data.splits["validation"]
            for split in ("validation", "test"):
                data.splits[split] = [row for row in dev if split_of(row["title"], ("validation", "test")) == split]
    return _questions(configs, sources, notes)


def _questions(configs: Mapping[str, SquadData], sources: Sequence[Source], notes: list[str]) -> Converted:
    tables = []
    for config, data in configs.items():
        if not any(data.splits.values()):
            cause = f" ({data.left_out[0]})" if data.left_out else ""
            raise ZpError(
                f"{sources[0].place}: no questions found{cause}. Give SQuAD *.json files, or for pas_qa *.knp."
            )
        data.drop_leaks()
        tables.append(summary.describe_questions(config, data))
        notes += data.faults()
    counts = {config: {"repairs": +data.repairs, "left_out": data.left_out} for config, data in configs.items()}
    return Converted({config: data.splits for config, data in configs.items()}, "\n\n".join(tables), counts)


DATASETS = {
    kind.name: kind
    for kind in (
        DatasetKind(
            "npcmj_zp",
            tuple(CONFIGS),
            Features(
                **_SQUAD_COLUMNS,
                sentence_id=Value("string"),
                predicate_start=Value("int32"),
                clause_start=Value("int32"),
                clause_end=Value("int32"),
                label=Value("string"),
            ),
            ("@keyaki",),
            _npcmj_zp,
        ),
        DatasetKind(
            "pas_qa",
            ("default",),
            Features(**_SQUAD_COLUMNS, case=Value("string")),
            ("@kwdlc", "@wikipedia"),
            _pas_qa,
        ),
        DatasetKind(
            "rc_qa",
            ("default", "jsquad"),
            Features(_SQUAD_COLUMNS),
            ("@jaquad", "@jsquad"),
            _rc_qa,
        ),
    )
}
