"""How each dataset is made from its sources."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from datasets import Features, List, Value

from zp_hf.corpora import summary
from zp_hf.corpora.catalog import Source
from zp_hf.corpora.knp import holds_knp, is_knp_file, split_knp
from zp_hf.corpora.pas import is_pas_file, to_questions
from zp_hf.corpora.rows import Row, to_rows
from zp_hf.corpora.sources import Wanted
from zp_hf.corpora.splits import CONFIGS, SPLITS, split_documents, split_of
from zp_hf.corpora.squad import SquadData, read_squad
from zp_hf.corpora.treebank import is_treebank_file, parse_treebank
from zp_hf.errors import ZpError
from zp_hf.pas_questions import parse_question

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
    has_faults: bool = False
    """Whether the user should see the report even when they did not ask for it."""


@dataclass(frozen=True)
class DatasetKind:
    """`wanted` picks its files from a user's folder or archive. `defaults` are its sources when none is given."""

    name: str
    configs: tuple[str, ...]
    features: Features
    wanted: Wanted
    defaults: tuple[str, ...]
    convert: Callable[[Sequence[Source]], Converted]


def _npcmj_zp(sources: Sequence[Source]) -> Converted:
    (source,) = sources
    treebank = parse_treebank(source.read(), source.place)
    configs = {
        config: {split: list(to_rows(part)) for split, part in split_documents(treebank.passages, config).items()}
        for config in CONFIGS
    }
    if not any(rows for splits in configs.values() for rows in splits.values()):
        raise ZpError(f"{source.place}: its trees have no clause with a predicate. Give trees with IP nodes.")
    counts = summary.count(treebank, configs)
    return Converted(configs, summary.describe(counts), counts)


def _pas_qa(sources: Sequence[Source]) -> Converted:
    files = [file for source in sources for file in source.read()]
    annotated = holds_knp(files)
    data = read_squad([] if annotated else [file for file in files if not is_knp_file(file.path)])
    for row in (row for rows in data.splits.values() for row in rows):
        parsed = parse_question(row["question"])
        row["case"] = parsed[0].value if parsed else None
    if annotated:
        documents = split_knp(file for file in files if is_knp_file(file.path))
        data.repairs["documents left out because no split lists them"] += len(documents["unlisted"])
        for split in SPLITS:
            data.splits[split] += (row for document in documents[split] for row in to_questions(document.parse()))
    return _questions({"default": data}, sources)


def _rc_qa(sources: Sequence[Source]) -> Converted:
    configs = {}
    for config, source in zip(("default", "jsquad"), sources, strict=False):
        configs[config] = data = read_squad(source.read())
        if source.name == "jaquad":  # it has no public test set, so its dev articles are dealt to two halves
            dev = data.splits["validation"]
            for split in ("validation", "test"):
                data.splits[split] = [row for row in dev if split_of(row["title"], ("validation", "test")) == split]
    return _questions(configs, sources)


def _questions(configs: Mapping[str, SquadData], sources: Sequence[Source]) -> Converted:
    tables = []
    for config, data in configs.items():
        if not any(data.splits.values()):
            cause = f" ({data.left_out[0]})" if data.left_out else ""
            raise ZpError(
                f"{sources[0].place}: no questions found{cause}. Give SQuAD *.json files, or for pas_qa *.knp."
            )
        data.drop_leaks()
        tables.append(summary.describe_questions(config, data))
    counts = {config: {"repairs": +data.repairs, "left_out": data.left_out} for config, data in configs.items()}
    has_faults = sources[0].name == "user" and any(data.faults() for data in configs.values())
    return Converted({config: data.splits for config, data in configs.items()}, "\n\n".join(tables), counts, has_faults)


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
            is_treebank_file,
            ("@keyaki",),
            _npcmj_zp,
        ),
        DatasetKind(
            "pas_qa",
            ("default",),
            Features(**_SQUAD_COLUMNS, case=Value("string")),
            is_pas_file,
            ("@kwdlc", "@wikipedia"),
            _pas_qa,
        ),
        DatasetKind(
            "rc_qa",
            ("default", "jsquad"),
            Features(_SQUAD_COLUMNS),
            lambda path: path.suffix.lower() == ".json" and "PAS-QA" not in path.name.upper(),
            ("@jaquad", "@jsquad"),
            _rc_qa,
        ),
    )
}
