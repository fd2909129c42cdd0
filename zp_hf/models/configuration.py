"""What saved models need beside their weights."""

from collections.abc import Iterable
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from zp_hf.encoding.segmentation import SEGMENTERS
from zp_hf.errors import ZpError, check_version
from zp_hf.labels import NONE

FORMAT_VERSION = 2


class ZeroPronounConfig(PreTrainedConfig):
    """The settings that every architecture has.

    Args:
        encoder_config: The config of any `AutoModel` text encoder.
        alpha: The loss is `alpha * span + (2 - alpha) * class`.
        null_threshold: By how much the best answer's score must pass the null score. The paper's rule is 0.
        max_seq_length: The most tokens in a window, special tokens included.
        word_segmenter: `juman` for an encoder pretrained on Juman words, otherwise `none`.
        classifier_dropout: The dropout before the class head.
        character_size: The width of the layer that tells the characters of one token apart.
        dataset_config: The config of `npcmj_zp` whose training split the model saw, if known.
        format_version: The version of the saved format.
    """

    sub_configs_defaults: ClassVar = {"encoder_config": SubConfigSpec(config_class=AutoConfig, model_type="bert")}

    encoder_config: Any = None
    alpha: float | int = 0.4
    null_threshold: float | int = 0.0
    max_seq_length: int = 384
    word_segmenter: str = "none"
    classifier_dropout: float | int = 0.1
    character_size: int = 128
    dataset_config: str | None = None
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        self.check()
        self.format_version = FORMAT_VERSION

    def check(self) -> None:
        """Refuse settings that cannot work."""
        check_version(self.format_version, FORMAT_VERSION, "this model")
        if not 0 <= self.alpha < 2:
            raise ZpError(f"alpha is {self.alpha}. Give a value from 0 up to, but not including, 2.")
        if self.max_seq_length < 16:
            raise ZpError(f"max_seq_length is {self.max_seq_length}. Give 16 or more.")
        if self.word_segmenter not in SEGMENTERS:
            raise ZpError(f"there is no word segmenter {self.word_segmenter!r}. Choose {' or '.join(SEGMENTERS)}.")


class ClassifierConfig(ZeroPronounConfig):
    """For a model with the paper's joint classes, which are in `id2label`, with `none` at 0."""

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        self.add_labels([])

    def add_labels(self, labels: Iterable[str]) -> None:
        """Number the classes that are new, after the known ones."""
        known = [label for _, label in sorted(getattr(self, "id2label", {}).items())]
        if known[:1] != [NONE]:  # transformers' LABEL_0 and LABEL_1
            known = [NONE]
        self.id2label = dict(enumerate(known + sorted(set(labels) - set(known))))
        self.label2id = {label: index for index, label in self.id2label.items()}


class ZeroPronounQAConfig(ClassifierConfig):
    """The config of `BertForZeroPronounQA`.

    Args:
        detection_only: Leave out the class head. The loss is then the span loss.
        mark_predicate: Tell the model where the predicate stands, and let only spans that hold it be answers.
        reading: The model answers questions in words, as `recipes/train_pas.py` teaches. It needs `detection_only`.
        always_answer: It never says that a question has no answer.
    """

    model_type = "zp_hf_qa"

    detection_only: bool = False
    mark_predicate: bool = True
    reading: bool = False
    always_answer: bool = False


class ZeroPronounTaggerConfig(ClassifierConfig):
    """The config of `ZeroPronounTagger`, which reads each sentence alone."""

    model_type = "zp_hf_bioes"
    context_length: ClassVar = 0
    overlap: ClassVar = 0


class ZeroPronounAnalyzerConfig(ZeroPronounConfig):
    """The config of `ZeroPronounAnalyzer`.

    Args:
        context_length: Neighbouring sentences share a window while they fit in this many tokens. 0 reads each alone.
        overlap: A window repeats the last sentences of the one before: up to this many tokens, and at least one.
        character_layers: The convolutions over neighbouring characters.
        query_size: The width of a predicate's state.
        pointer_size: The width in which a predicate is compared with the characters that may bound its clause.
        argument_size: The width in which it is compared with possible arguments. 0 leaves those heads out.
        search_tags: Find predicates from the best sequence of tags, not from each character's best tag.
        trained_layers: Which of `predicates`, `clause`, `zero_pronouns` and `arguments` the model has been taught. The
            others are null in its output. The trainer keeps this; None gives all.
    """

    model_type = "zp_hf_analyzer"

    context_length: int = 192
    overlap: int = 40
    character_layers: int = 2
    query_size: int = 512
    pointer_size: int = 128
    argument_size: int = 256
    search_tags: bool = True
    trained_layers: list[str] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version == 1:
            self.overlap = self.argument_size = 0
            self.search_tags = False
            self.context_length += 2 if self.context_length else 0  # it did not count the special tokens
            self.trained_layers = ["clause", "predicates", "zero_pronouns"]
        super().__post_init__(**kwargs)

    def check(self) -> None:
        super().check()
        if min(self.context_length, self.overlap) < 0:
            raise ZpError(f"context_length is {self.context_length} and overlap is {self.overlap}. Give 0 or more.")
