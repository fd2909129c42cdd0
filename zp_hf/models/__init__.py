"""Architectures and decoding. Importing this registers the models with the Auto classes."""

from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering

from zp_hf.models.analyzer import ZeroPronounAnalyzer
from zp_hf.models.base import ZeroPronounModel
from zp_hf.models.bidaf import BidafModel
from zp_hf.models.bioes import ZeroPronounTagger
from zp_hf.models.configuration import ZeroPronounAnalyzerConfig, ZeroPronounConfig, ZeroPronounQAConfig
from zp_hf.models.qa import BertForZeroPronounQA

__all__ = [
    "BertForZeroPronounQA",
    "ZeroPronounAnalyzer",
    "ZeroPronounAnalyzerConfig",
    "ZeroPronounConfig",
    "ZeroPronounModel",
    "ZeroPronounQAConfig",
    "ZeroPronounTagger",
]

for _model in (BertForZeroPronounQA, ZeroPronounAnalyzer, ZeroPronounTagger, BidafModel):
    AutoConfig.register(_model.config_class.model_type, _model.config_class)
    AutoModel.register(_model.config_class, _model)
AutoModelForQuestionAnswering.register(ZeroPronounQAConfig, BertForZeroPronounQA)
