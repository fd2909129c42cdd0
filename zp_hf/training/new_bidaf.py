"""Make an untrained BiDAF encoder and its vocabulary, for a run to start from."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import BertTokenizer

from zp_hf.encoding.tokens import CHARACTER_IDS
from zp_hf.errors import ZpError
from zp_hf.files.word2vec import read_word2vec
from zp_hf.japanese.segmentation import juman_words, widen
from zp_hf.models.baselines.bidaf import WORD_LENGTH, BidafConfig, BidafModel

_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
_UNSEEN_WORDS = 50_000  # of a word2vec file's commonest are kept, beside those that the training data has


def save_new_bidaf(folder: Path, texts: Iterable[str], word_vectors: str | None) -> None:
    """The words are Juman's. One that the vocabulary lacks is read as the longest pieces that it has."""
    counts: Counter[str] = Counter()
    for text in dict.fromkeys(texts):
        wide = widen(text)
        counts.update(wide[start:end] for start, end in juman_words(text))
    vectors = _read_vectors(word_vectors, counts) if word_vectors else {}
    characters = sorted({"１", *"".join(counts)})  # a full-width digit tells the encoding to widen every text
    words = [*(word for word, count in counts.most_common() if count > 1), *vectors, *characters]
    vocabulary = list(dict.fromkeys([*_SPECIAL, *words, *(f"##{character}" for character in characters)]))
    size = {"word_size": len(next(iter(vectors.values())))} if vectors else {}
    model = BidafModel(BidafConfig(vocab_size=len(vocabulary), **size))
    with torch.no_grad():
        for index, word in enumerate(vocabulary):
            letters = [ord(letter) % CHARACTER_IDS for letter in word.removeprefix("##")[:WORD_LENGTH]]
            model.embeddings.spellings[index, : len(letters)] = torch.tensor(letters)
            if word in vectors:
                model.embeddings.words.weight[index] = torch.tensor(vectors[word])
    model.save_pretrained(folder)
    ids = {word: index for index, word in enumerate(vocabulary)}
    BertTokenizer(ids, do_lower_case=False, tokenize_chinese_chars=False).save_pretrained(folder)


def _read_vectors(path: str, seen: Counter[str]) -> dict[str, NDArray[np.float32]]:
    vectors: dict[str, NDArray[np.float32]] = {}
    for rank, (word, vector) in enumerate(read_word2vec(Path(path))):
        if word and (rank < _UNSEEN_WORDS or widen(word) in seen):
            vectors.setdefault(widen(word), vector)
    if not any(word in seen for word in vectors):
        raise ZpError(f"{path}: none of its words is in the training data. Give vectors of Japanese words.")
    return vectors
