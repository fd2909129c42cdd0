"""The settings of each architecture. They need no transformers, so an export reads them too."""

from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Annotated, Any, ClassVar, Literal, Self, get_type_hints

from msgspec import Meta

from zp_hf.bounds import Count, Rate, Size, check_value
from zp_hf.errors import ZpError
from zp_hf.schema import BASIC, BRIDGING, Labels
from zp_hf.stored import MODEL


@dataclass(kw_only=True, eq=False, repr=False)
class Settings:
    """What every architecture has.

    Args:
        encoder_config: The config of any `AutoModel` text encoder.
        alpha: The loss is `alpha * span + (2 - alpha) * class`.
        null_threshold: By how much the best answer's score must pass the null score. The paper's rule is 0.
        max_seq_length: The most tokens in a window, special tokens included.
        word_segmenter: `juman` for an encoder pretrained on Juman words, otherwise `none`.
        classifier_dropout: The dropout before the class head.
        character_size: The width of the layer that tells the characters of one token apart.
        dataset_config: The config of `npcmj_zp` whose training split the model saw last, if known.
        taught_by: The `name`, `config`, `split`, `origin` and `terms` of each source that the model has learnt from.
        format_version: The version of the saved format.
    """

    encoder_config: Any = None
    id2label: dict[int, str] | None = None
    alpha: Annotated[float, Meta(ge=0, lt=2)] = 0.4
    null_threshold: Annotated[float, Meta(ge=-1e300)] = 0.0
    max_seq_length: Annotated[int, Meta(ge=16)] = 384
    word_segmenter: Literal["none", "juman"] = "none"
    classifier_dropout: Rate = 0.1
    character_size: Size = 128
    dataset_config: str | None = None
    taught_by: list[dict[str, str]] = field(default_factory=list)
    format_version: int = MODEL.version

    @classmethod
    def of_export(cls, config: dict[str, Any]) -> Self:
        """Read the fields of a config of the current version."""
        settings = cls(**{name: value for name, value in config.items() if name in cls.__dataclass_fields__})
        settings.encoder_config = SimpleNamespace(**settings.encoder_config)
        settings.id2label = {int(index): label for index, label in (settings.id2label or {}).items()}
        settings.check()
        return settings

    def check(self) -> None:
        """Refuse settings that cannot work."""
        own = next(cls for cls in type(self).__mro__ if cls.__module__ == __name__)
        for name, kind in get_type_hints(own, include_extras=True).items():
            if getattr(kind, "__origin__", None) is not ClassVar:
                check_value(name, getattr(self, name), kind)


@dataclass(kw_only=True, eq=False, repr=False)
class QASettings(Settings):
    """What `BertForZeroPronounQA` adds. Its classes are in `id2label`, with `none` at 0.

    Args:
        detection_only: Leave out the class head. The loss is then the span loss.
        mark_predicate: Tell the model where the predicate stands, and let only spans that hold it be answers.
        reading: The model answers questions in words, as `recipes/train_pas.py` teaches. It needs `detection_only`.
        always_answer: It never says that a question has no answer.
    """

    detection_only: bool = False
    mark_predicate: bool = True
    reading: bool = False
    always_answer: bool = False


@dataclass(kw_only=True, eq=False, repr=False)
class AnalyzerSettings(Settings):
    """What `ZeroPronounAnalyzer` adds.

    Args:
        heads: The layers of a Document that the model has weights for. `nouns` and `entities` need `mentions`.
        cases: The cases whose arguments it finds, spelt as the data spells them.
        exophors: The referents outside the text that it may choose.
        context_length: Neighbouring sentences share a window while they fit in this many tokens. 0 reads each alone.
        overlap: A window repeats the last sentences of the one before: up to this many tokens, and at least one.
        reach: A window also repeats, from this many sentences before it, the last to name a person, a topic, a
            subject and an object.
        character_layers: The convolutions over neighbouring characters.
        query_size: The width of a predicate's state.
        pointer_size: The width in which a predicate is compared with the characters that may bound its clause.
        argument_size: The width in which it is compared with possible arguments.
        mention_size: The width in which a noun is compared with those, and with earlier mentions.
        search_tags: Find predicates from the best sequence of tags, not from each character's best tag.
        thresholds: The least score for each kind of insertion, in `prose` and in `conversation`. The trainer
            calibrates them on validation.
        trained_layers: The heads that have been taught, and `turns` if the model has been told who speaks. Other
            layers are null in its output. The trainer keeps this; None gives all.
    """

    heads: list[str] = field(default_factory=lambda: ["predicates", "clause", "arguments", "zero_pronouns"])
    cases: Annotated[list[str], Meta(min_length=1)] = field(default_factory=lambda: list(BASIC.cases))
    exophors: list[str] = field(default_factory=lambda: list(BASIC.exophors))
    context_length: Count = 192
    overlap: Count = 40
    reach: Count = 30
    character_layers: Count = 2
    query_size: Size = 512
    pointer_size: Size = 128
    argument_size: Size = 256
    mention_size: Size = 128
    search_tags: bool = True
    thresholds: dict[str, dict[str, Annotated[float, Meta(ge=0, le=1)]]] = field(default_factory=dict)
    trained_layers: list[str] | None = None

    @property
    def labels(self) -> Labels:
        """The cases and the exophors."""
        return Labels(tuple(self.cases), tuple(self.exophors))

    def check(self) -> None:
        super().check()
        for name, values in (("heads", self.heads), ("cases", self.cases), ("exophors", self.exophors)):
            if len(set(values)) < len(values) or not all(values):
                raise ZpError(f"{name} is {values}. Name each once.")
        needed = {"predicates", "clause", *(["mentions"] if {"nouns", "entities"} & set(self.heads) else [])}
        if missing := sorted(needed - set(self.heads)):
            raise ZpError(f"heads is {self.heads}. Add {' and '.join(missing)}, which the others build on.")
        if BRIDGING in self.cases:
            raise ZpError(f"{BRIDGING} is the case of bridging. Leave it out of the cases, and add the head nouns.")
