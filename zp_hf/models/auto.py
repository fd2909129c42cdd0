"""Importing this registers the models with the Auto classes."""

from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering

from zp_hf.models.analyzer.modeling import ZeroPronounAnalyzer
from zp_hf.models.baselines.bidaf import BidafModel
from zp_hf.models.baselines.bioes_modeling import ZeroPronounTagger
from zp_hf.models.qa.modeling import BertForZeroPronounQA

for _model in (BertForZeroPronounQA, ZeroPronounAnalyzer, ZeroPronounTagger, BidafModel):
    AutoConfig.register(_model.config_class.model_type, _model.config_class)
    AutoModel.register(_model.config_class, _model)
AutoModelForQuestionAnswering.register(BertForZeroPronounQA.config_class, BertForZeroPronounQA)
