"""Architectures and decoding. Importing this registers the models with the Auto classes."""

from transformers import AutoConfig, AutoModel, AutoModelForQuestionAnswering

from zp_hf.models.configuration import ZeroPronounQAConfig
from zp_hf.models.qa import BertForZeroPronounQA

__all__ = ["BertForZeroPronounQA", "ZeroPronounQAConfig"]

AutoConfig.register(ZeroPronounQAConfig.model_type, ZeroPronounQAConfig)
AutoModel.register(ZeroPronounQAConfig, BertForZeroPronounQA)
AutoModelForQuestionAnswering.register(ZeroPronounQAConfig, BertForZeroPronounQA)
