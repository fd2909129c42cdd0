"""The settings as transformers configs."""

from collections.abc import Iterable
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from zp_hf.models.settings import AnalyzerSettings, QASettings, Settings
from zp_hf.schema import NONE
from zp_hf.stored import upgrade_config


class ZeroPronounConfig(Settings, PreTrainedConfig):
    """The config of any architecture."""

    sub_configs_defaults: ClassVar = {"encoder_config": SubConfigSpec(config_class=AutoConfig, model_type="bert")}

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        self.check()

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        """Read a stored config of any version."""
        return super().from_dict(upgrade_config(config_dict), **kwargs)


class ClassifierConfig(ZeroPronounConfig):
    """For a model with the paper's joint classes, which are in `id2label`, with `none` at 0."""

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        self.add_labels([])

    def add_labels(self, labels: Iterable[str]) -> None:
        """Number the classes that are new, after the known ones."""
        known = [label for _, label in sorted((self.id2label or {}).items())]
        if known[:1] != [NONE]:  # transformers' LABEL_0 and LABEL_1
            known = [NONE]
        self.id2label = dict(enumerate(known + sorted(set(labels) - set(known))))
        self.label2id = {label: index for index, label in self.id2label.items()}


class ZeroPronounQAConfig(QASettings, ClassifierConfig):
    """The config of `BertForZeroPronounQA`. `QASettings` and `Settings` describe its fields."""

    model_type = "zp_hf_qa"


class ZeroPronounTaggerConfig(ClassifierConfig):
    """The config of `ZeroPronounTagger`."""

    model_type = "zp_hf_bioes"


class ZeroPronounAnalyzerConfig(AnalyzerSettings, ZeroPronounConfig):
    """The config of `ZeroPronounAnalyzer`. `AnalyzerSettings` and `Settings` describe its fields."""

    model_type = "zp_hf_analyzer"
