"""A fast tokenizer without transformers, whose import takes seconds."""

from collections.abc import Mapping, Sequence
from typing import Any

from tokenizers import Tokenizer


class BareTokenizer:
    """The part of a fast transformers tokenizer that encoding uses. `facts` holds the attributes in `FACTS`."""

    FACTS = ("unk_token_id", "pad_token_id", "all_special_ids", "model_input_names")
    is_fast = True

    def __init__(self, backend: Tokenizer, facts: Mapping[str, Any]) -> None:
        backend.no_padding()
        backend.no_truncation()
        backend.encode_special_tokens = True
        self._backend, self._facts = backend, facts
        self.unk_token_id, self.pad_token_id, self.all_special_ids, self.model_input_names = map(facts.get, self.FACTS)

    def __reduce__(self) -> tuple[Any, ...]:
        """The backend's own pickle forgets that special tokens are text."""
        return BareTokenizer, (self._backend, self._facts)

    def convert_tokens_to_ids(self, token: str) -> int | None:
        return self._backend.token_to_id(token)

    def __call__(
        self, text: str | Sequence[str], pair: str | None = None, add_special_tokens: bool = True, **_: Any
    ) -> dict[str, Any]:
        if not isinstance(text, str):
            batch = self._backend.encode_batch(list(text), add_special_tokens=add_special_tokens)
            return {"input_ids": [one.ids for one in batch], "offset_mapping": [one.offsets for one in batch]}
        one = self._backend.encode(text, pair, add_special_tokens=add_special_tokens)
        types = {"token_type_ids": one.type_ids} if "token_type_ids" in (self.model_input_names or ()) else {}
        return {"input_ids": one.ids, "special_tokens_mask": one.special_tokens_mask, **types}
