"""Tiny random encoders, each with the architecture and the kind of tokenizer of a real one."""

from collections import Counter

import tokenizers
import torch
import transformers as hf
from helpers import CHECKOUT

import zp_hf

KINDS = ["bert", "distilbert", "xlm-r", "modernbert", "deberta-v2", "tohoku", "kyoto", "nict"]
_FOLDERS = {"kyoto": "ku-nlp/deberta-v2-tiny-japanese", "nict": "NICT_BERT-base_JapaneseWikipedia_100K"}
_SIZE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def _pieces():
    """The sample's characters, its commoner pairs (which often straddle a clause's edge) and a few words."""
    passages = zp_hf.read_treebank(CHECKOUT / "zp_hf/corpora/sample/sample.psd")
    text = "".join(passage.text.replace("\n", "") for passage in passages)
    pairs = Counter(text[i : i + 2] for i in range(len(text) - 1))
    common = [pair for pair, count in pairs.items() if count > 2 and "。" not in pair and "、" not in pair]
    return list(dict.fromkeys([*sorted(set(text)), *common, "京都", "大学", "京都大学", "株式会社"]))


def _wordpiece(extra):
    pieces = _pieces() + list(extra)
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *pieces, *(f"##{piece}" for piece in pieces)]
    return {token: index for index, token in enumerate(tokens)}


def _unigram(special):
    return [(token, 0.0) for token in special] + [(piece, -5.0) for piece in ["▁", "a", "1", *_pieces()]]


def _byte_level():
    backend = tokenizers.ByteLevelBPETokenizer()
    backend.train_from_iterator(
        _pieces() * 2, 600, special_tokens=["<unk>", "<s>", "</s>", "<pad>"], show_progress=False
    )
    backend.post_processor = tokenizers.processors.TemplateProcessing(
        single="<s> $A </s>", pair="<s> $A </s> <s> $B </s>", special_tokens=[("<s>", 1), ("</s>", 2)]
    )
    return hf.PreTrainedTokenizerFast(
        tokenizer_object=backend._tokenizer, unk_token="<unk>", bos_token="<s>", eos_token="</s>", pad_token="<pad>"
    )


def _tokenizer(kind, folder):
    if kind == "xlm-r":
        return hf.XLMRobertaTokenizer(vocab=_unigram(["<s>", "<pad>", "</s>", "<unk>", "<mask>"]))
    if kind in ("deberta-v2", "kyoto"):
        return hf.DebertaV2Tokenizer(vocab=_unigram(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]))
    if kind == "modernbert":
        return _byte_level()
    if kind == "tohoku":
        (folder / "vocab.txt").write_text("\n".join(_wordpiece("a1")), encoding="utf-8")
        mecab = {"word_tokenizer_type": "mecab", "mecab_kwargs": {"mecab_dic": "unidic_lite"}}
        return hf.BertJapaneseTokenizer(str(folder / "vocab.txt"), **mecab)
    if kind == "nict":
        return hf.BertTokenizer(vocab=_wordpiece("ａ１"), do_lower_case=False, tokenize_chinese_chars=False)
    return (hf.DistilBertTokenizer if kind == "distilbert" else hf.BertTokenizer)(_wordpiece("a1"), do_lower_case=False)


def _config(kind, **common):
    if kind == "distilbert":
        return hf.DistilBertConfig(dim=32, n_layers=2, n_heads=2, hidden_dim=64, **common)
    if kind == "xlm-r":
        return hf.XLMRobertaConfig(**_SIZE, type_vocab_size=1, **common)
    if kind == "modernbert":
        ids = {"bos_token_id": 1, "eos_token_id": 2, "cls_token_id": 1, "sep_token_id": 2}
        return hf.ModernBertConfig(**_SIZE, local_attention=8, global_attn_every_n_layers=2, **ids, **common)
    if kind in ("deberta-v2", "kyoto"):
        relative = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "position_biased_input": False}
        return hf.DebertaV2Config(**_SIZE, **relative, **common)
    return hf.BertConfig(**_SIZE, **common)


def build_encoder(kind, root):
    folder = root / _FOLDERS.get(kind, kind)
    folder.mkdir(parents=True)
    tokenizer = _tokenizer(kind, folder)
    tokenizer.save_pretrained(folder)
    config = _config(kind, vocab_size=len(tokenizer), pad_token_id=tokenizer.pad_token_id, max_position_embeddings=130)
    torch.manual_seed(0)
    hf.AutoModel.from_config(config).save_pretrained(folder)
    return folder
