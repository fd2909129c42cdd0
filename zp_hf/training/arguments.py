"""Which model and data a run uses. Each field is also a flag and a YAML key."""

from dataclasses import dataclass, field
from typing import Any, Literal

from zp_hf.bounds import Rate, check_value
from zp_hf.corpora.catalog import SAMPLE
from zp_hf.errors import ZpError


def option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


def switch(help: str) -> Any:
    """A `bool | None` field whose flag may stand alone, as those of plain `bool` fields may."""
    return field(default=None, metadata={"help": help, "nargs": "?", "const": True})


@dataclass
class ModelArguments:
    """Which model to start from. A setting left at None keeps the config's default, or a trained model's value."""

    model_name_or_path: str = option(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "A pretrained encoder, or a trained zp_hf model to train further: a Hub ID or a folder.",
    )
    encoder_layers: int = option(0, "Keep only this many of a pretrained encoder's lower layers. 0 keeps all.")
    frozen_layers: int = option(0, "Do not train this many of the encoder's lower layers, nor its embeddings.")
    max_seq_length: int | None = option(None, "The tokens in a window. 384 unless given.")
    word_segmenter: str | None = option(None, "'juman' or 'none'. Chosen from the model's name unless given.")
    dropout: float | None = option(0.0, "The encoder's dropout rate.")
    allow_pickle: bool = option(False, "Accept an encoder whose weights are in a .bin file. Only if you trust it.")

    def __post_init__(self) -> None:
        check_value("--dropout", self.dropout, Rate | None)

    def options(self) -> dict[str, Any]:
        """Give the keywords for `load_for_training`."""
        return {name: value for name, value in vars(self).items() if value is not None and name != "model_name_or_path"}


@dataclass
class IdentifierArguments(ModelArguments):
    """The settings of a model that identifies zero pronouns."""

    alpha: float | None = option(None, "The loss is alpha * span + (2 - alpha) * class. 0.4 unless given.")


@dataclass
class QAArguments(IdentifierArguments):
    """The settings of `BertForZeroPronounQA`."""

    detection_only: bool | None = switch("Train the span head alone.")
    mark_predicate: bool | None = switch("Mark the predicate in the context. True unless given.")


@dataclass
class ReadingArguments(ModelArguments):
    """The settings of `BertForZeroPronounQA` for reading comprehension."""

    always_answer: bool = option(False, "As in the paper: use only answerable questions, and never abstain.")
    bidaf: bool = option(False, "Train a new BiDAF instead of a pretrained encoder. The preset bidaf sets this.")
    word_vectors: str | None = option(None, "A word2vec file to start BiDAF from: text, or binary as *.bin.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.word_vectors and not self.bidaf:
            raise ZpError("--word_vectors are for a new BiDAF. Pass --preset bidaf too.")
        if self.bidaf and self.model_name_or_path != ModelArguments.model_name_or_path:
            raise ZpError("a new BiDAF starts from no model. To train one further, pass --bidaf false.")

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in super().options().items() if name not in ("bidaf", "word_vectors")}


@dataclass
class AnalyzerArguments(IdentifierArguments):
    """The settings of `ZeroPronounAnalyzer`."""

    context_length: int | None = option(None, "Sentences share a window up to this many tokens. 0 reads each alone.")
    overlap: int | None = option(None, "A window repeats about this many tokens of the one before.")
    reach: int | None = option(None, "A window repeats likely antecedents from this many sentences back.")
    feed_forward_size: int = option(0, "Narrow the encoder's feed-forward blocks to this many units. 0 keeps all.")
    query_size: int | None = option(None, "The width of a predicate's state. 512 unless given.")
    pointer_size: int | None = option(None, "The width in which a clause's edges are found. 128 unless given.")
    argument_size: int | None = option(None, "The width in which arguments are found. 256 unless given.")
    mention_size: int | None = option(None, "The width in which nouns are linked. 128 unless given.")
    heads: list[str] = field(
        default_factory=lambda: ["arguments", "nouns", "entities"],
        metadata={"help": "The heads to add to those of identification, where the data teaches them."},
    )
    cases: list[str] | None = field(default=None, metadata={"help": "The cases to find, such as ガ ヲ ニ ガ２."})
    exophors: list[str] | None = field(
        default=None, metadata={"help": "The exophors to choose, such as author reader."}
    )


@dataclass
class DataArguments:
    """Which data to use."""

    source: Any = None
    max_train_samples: int | None = option(None, "Train on a seeded random subset of this many rows or passages.")
    max_eval_samples: int | None = option(None, "Validate and test on such subsets.")

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name.startswith("max_") and value is not None and value < 1:
                raise ZpError(f"--{name} is {value}, which leaves no rows. Give 1 or more.")

    @property
    def sources(self) -> list[str | None]:
        return self.source if isinstance(self.source, list) else [self.source]

    def limit(self, split: str) -> int | None:
        return self.max_train_samples if split == "train" else self.max_eval_samples


@dataclass
class TreebankArguments(DataArguments):
    """Which rows of `npcmj_zp` to use."""

    source: str | None = option(None, "Trees or Documents: a file, folder or archive, or @sample. Keyaki unless given.")
    dataset_config: str = option("default", "'default' or 'paper'.")


@dataclass
class ReadingDataArguments(DataArguments):
    """Which rows of `pas_qa` and `rc_qa` to use, and in what order."""

    source: str | None = option(None, "SQuAD or KNP files for pas_qa. KWDLC and Wikipedia unless given.")
    mode: Literal["single", "joint", "stepwise"] = option(
        "single", "Train on pas_qa alone, merged with rc_qa, or after it."
    )
    rc_source: str | None = option(None, "SQuAD files for rc_qa. JaQuAD unless given.")
    max_rc_samples: int | None = option(None, "Train on a seeded random subset of this many rc_qa rows.")
    train_fraction: float = option(1.0, "Train on this share of the pas_qa rows.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.mode == "single" and (self.max_rc_samples or self.rc_source not in (None, SAMPLE)):
            raise ZpError("--rc_source and --max_rc_samples are for rc_qa. Pass --mode joint or stepwise with them.")
        if not 0 < self.train_fraction <= 1:
            raise ZpError(f"--train_fraction is {self.train_fraction}. Give a value above 0, up to 1.")


@dataclass
class AnalyzerDataArguments(DataArguments):
    """Which Documents to use."""

    source: list[str] = field(
        default_factory=lambda: ["@keyaki", "@kwdlc", "@wikipedia", *["@jcre3"] * 3],
        metadata={"help": "One or more corpora: trees, Documents, KNP files or questions about arguments."},
    )
    dataset_config: str = option("default", "'default' or 'paper': how trees and Documents are split.")
