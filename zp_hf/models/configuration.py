"""What a saved `BertForZeroPronounQA` needs beside its weights."""

from collections.abc import Iterable
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from zp_hf.encoding.segmentation import SEGMENTERS
from zp_hf.errors import ZpError
from zp_hf.labels import NONE

FORMAT_VERSION = 1


class ZeroPronounQAConfig(PreTrainedConfig):
    """The encoder's config, the classes (`id2label`, with `none` at 0), and how to encode and decode.

    Args:
        encoder_config: The config of any `AutoModel` text encoder.
        alpha: The loss is `alpha * span + (2 - alpha) * class`.
        detection_only: Leave out the class head. The loss is then the span loss.
        mark_predicate: Tell the model where the predicate stands, and let only spans that hold it be answers.
        null_threshold: By how much the best span's score must pass the null score. The paper's rule is 0.
        max_seq_length: The tokens in a window, the question and special tokens included.
        word_segmenter: `juman` for an encoder pretrained on Juman words, otherwise `none`.
        classifier_dropout: The dropout before the class head.
        character_size: The width of the layer that tells the characters of one token apart.
        dataset_config: The config of `npcmj_zp` whose training split the model saw, if known.
        format_version: The version of the saved format.
    """

    model_type = "zp_hf_qa"
    sub_configs_defaults: ClassVar = {"encoder_config": SubConfigSpec(config_class=AutoConfig, model_type="bert")}

    encoder_config: Any = None
    alpha: float | int = 0.4
    detection_only: bool = False
    mark_predicate: bool = True
    null_threshold: float | int = 0.0
    max_seq_length: int = 384
    word_segmenter: str = "none"
    classifier_dropout: float | int = 0.1
    character_size: int = 128
    dataset_config: str | None = None
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        self.add_labels([])
        self.check()

    def add_labels(self, labels: Iterable[str]) -> None:
        """Number the classes that are new, after the known ones."""
        known = [label for _, label in sorted(getattr(self, "id2label", {}).items())]
        if known[:1] != [NONE]:  # transformers' LABEL_0 and LABEL_1
            known = [NONE]
        self.id2label = dict(enumerate(known + sorted(set(labels) - set(known))))
        self.label2id = {label: index for index, label in self.id2label.items()}

    def check(self) -> None:
        """Refuse settings that cannot work."""
        if self.format_version > FORMAT_VERSION:
            raise ZpError(f"this model has format version {self.format_version}, from a newer zp_hf. Upgrade zp_hf.")
        if not 0 <= self.alpha < 2:
            raise ZpError(f"alpha is {self.alpha}. Give a value from 0 up to, but not including, 2.")
        if self.word_segmenter not in SEGMENTERS:
            raise ZpError(f"there is no word segmenter {self.word_segmenter!r}. Choose {' or '.join(SEGMENTERS)}.")
