"""Cut a multilingual encoder's vocabulary to what some texts need. Most of a small encoder is other languages' rows."""

import json
from collections.abc import Iterable
from itertools import islice

import regex
import torch
from tokenizers import Tokenizer
from transformers import PreTrainedModel, PreTrainedTokenizerBase, PreTrainedTokenizerFast

_ALWAYS = regex.compile(r"▁?[\p{Latin}\p{Hiragana}\p{Katakana}\p{Common}]|<0x[0-9A-F]{2}>")  # emoji are Common


def cut_vocabulary(
    encoder: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, texts: Iterable[str]
) -> PreTrainedTokenizerBase:
    """Change the encoder, and give its new tokenizer, which splits these texts as the old one does.

    Single letters, kana, digits, signs, emoji and the kanji of Shift_JIS stay, so that any word can still be spelt.
    Another character is an unknown token, though the heads tell it apart. Only a SentencePiece unigram vocabulary is
    cut, since other kinds build their pieces of one another.
    """
    stored = json.loads(tokenizer.backend_tokenizer.to_str()) if tokenizer.is_fast else None
    if stored is None or stored["model"]["type"] != "Unigram":
        return tokenizer
    pieces, waiting = stored["model"]["vocab"], iter(texts)
    # The tokenizer's template and the encoder's config name special tokens by number, so those keep theirs.
    fixed = {*tokenizer("a", "a", return_special_tokens_mask=True)["input_ids"]} & {*tokenizer.all_special_ids}
    used = {*range(1 + max(*fixed, tokenizer.pad_token_id or 0, tokenizer.unk_token_id or 0))}
    used.update(own["id"] for own in stored["added_tokens"])
    used.update(number for number, (piece, _) in enumerate(pieces) if _spells(piece))
    whole = Tokenizer.from_str(json.dumps(stored | {"padding": None, "truncation": None}))
    while batch := [text.encode(errors="replace").decode() for text in islice(waiting, 1000)]:
        used.update(*(own.ids for own in whole.encode_batch_fast(batch, add_special_tokens=False)))
    numbers = {old: new for new, old in enumerate(sorted(used))}
    stored["model"]["vocab"] = [pieces[old] for old in numbers if old < len(pieces)]
    stored["added_tokens"] = [own | {"id": numbers[own["id"]]} for own in stored["added_tokens"]]
    table = encoder.get_input_embeddings()
    table.weight = torch.nn.Parameter(table.weight.detach()[list(numbers)])
    encoder.config.vocab_size = table.num_embeddings = len(numbers)
    return PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(json.dumps(stored)),
        model_input_names=tokenizer.model_input_names,
        **tokenizer.special_tokens_map,
    )


def _spells(piece: str) -> bool:
    return bool(_ALWAYS.fullmatch(piece) or (len(piece) == 1 and piece.encode("cp932", "ignore")))
