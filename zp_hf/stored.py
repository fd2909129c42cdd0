"""The formats that users store, and the upgrades of older versions. No other module knows that older ones exist."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, NamedTuple

from zp_hf.errors import ZpError


class Format(NamedTuple):
    """A stored format, and the version of it that this release writes."""

    name: str
    version: int

    @property
    def header(self) -> dict[str, Any]:
        return {"format": self.name, "version": self.version}

    def checked(self, version: Any, subject: str) -> int:
        """Refuse a version that this release does not know."""
        if type(version) is not int or version < 1:
            raise ZpError(f"{subject} has the format version {version!r}. Write it as a whole number from 1.")
        if version > self.version:
            raise ZpError(f"{subject} has format version {version}, from a newer zp_hf. Upgrade zp_hf.")
        return version


MODEL = Format("zp_hf model", 3)
EXPORT = Format("zp_hf export", 2)
DOCUMENT = Format("zp_hf document", 2)
PREDICTIONS = Format("zp_hf predictions", 1)
ARGUMENT_PREDICTIONS = Format("zp_hf argument predictions", 2)
CROWD_TASKS = Format("zp_hf crowd tasks", 1)

ANALYZER_WEIGHTS = {
    r"^tagger\.": "heads.predicates.tagger.",
    r"^clause_start\.": "heads.clause.start.",
    r"^clause_end\.": "heads.clause.end.",
    r"^arguments\.": "heads.arguments.",
    r"^classifier\.": "heads.zero_pronouns.classifier.",
}
"""The names that an analyser's weights had before version 3, and those that they have now."""
_LATER_LAYERS = {
    "phrases": "start",
    "questions": "text",
    "turns": "speaker",
    "nouns": "start",
    "entities": "mentions",
    "markup": "start",
    "thresholds": "",
}  # with a key that each of their items has
_PART_FIELDS = (
    *("start", "end", "id", "text", "clause", "kind", "zero_pronouns", "type", "role", "many", "score"),
    *("arguments", "known_cases", "case", "omitted", "exophor", "optional", "part"),
)


def upgrade_document(data: Mapping[str, Any]) -> dict[str, Any]:
    """Give a Document's fields, without its version. Version 1 passed over the fields that it did not know."""
    fields = dict(data)
    if DOCUMENT.checked(fields.pop("version", 1), "it") > 1:
        return fields
    if fields.get("partial") in (None, 0, 1):
        fields["partial"] = bool(fields.get("partial"))
    for name, key in _LATER_LAYERS.items():  # a user's own field may have had the name of one
        if (own := fields.get(name)) and not (isinstance(own, list) and isinstance(own[0], dict) and key in own[0]):
            fields[f"input_{name}"] = fields.pop(name)
    return fields | {name: _without_notes(fields[name]) for name in ("sentences", "predicates") if name in fields}


def _without_notes(value: Any, depth: int = 4) -> Any:
    if depth and isinstance(value, list):
        return [_without_notes(item, depth - 1) for item in value]
    if depth and isinstance(value, dict):
        return {name: _without_notes(own, depth - 1) for name, own in value.items() if _is_like_ours(str(name))}
    return value


@lru_cache(maxsize=1024)
def _is_like_ours(name: str) -> bool:
    """A misspelt field is kept, so that it is refused."""
    return bool(get_close_matches(name.lower(), _PART_FIELDS, cutoff=0.8))


def upgrade_config(data: Mapping[str, Any]) -> dict[str, Any]:
    """Give the fields of a model's config."""
    fields = dict(data)
    version = MODEL.checked(fields.get("format_version", MODEL.version), "this model")
    is_analyzer = fields.get("model_type") == "zp_hf_analyzer"
    if version < 2 and is_analyzer:
        length = fields.get("context_length", 192)  # it did not count the special tokens
        fields |= {"context_length": length and length + 2, "overlap": 0, "argument_size": 0, "search_tags": False}
        fields["trained_layers"] = ["clause", "predicates", "zero_pronouns"]
    if version < 3 and is_analyzer:
        size = fields.get("argument_size", 256)
        fields["heads"] = ["predicates", "clause", *(["arguments"] if size else []), "zero_pronouns"]
        fields |= {"cases": ["ガ", "ヲ", "ニ", "ガ２"], "exophors": ["author", "reader", "unspecified"]}
        fields |= {"argument_size": size or 256, "reach": 0}
    if version < 3:
        origin = "data that an earlier release recorded only in the model's card"
        fields["taught_by"] = [{"name": "unrecorded", "origin": origin, "terms": "That card's terms apply."}]
    return fields | {"format_version": MODEL.version}


def check_resumable(config: Mapping[str, Any], checkpoint: str) -> None:
    """An older checkpoint opens as a model, but its optimiser's state fits other weights."""
    if config.get("format_version") != MODEL.version:
        raise ZpError(
            f"{checkpoint} is of another release. Finish the run with that release, or start a new run from it with "
            "--model_name_or_path."
        )


def upgrade_export(manifest: Mapping[str, Any], subject: str) -> dict[str, Any]:
    """Give an export's manifest.

    `run_alone` says that a window's numbers would depend on the others in its batch, and `may_overflow` that its
    weights use all of int8's range.
    """
    config, is_first = manifest["config"], EXPORT.checked(manifest["version"], subject) == 1
    if is_first:
        kind = "zp_hf_analyzer" if "answer" in manifest["graphs"] else "zp_hf_qa"
        config = {"model_type": kind, "format_version": 2} | config
    return {"may_overflow": True, **manifest, "config": upgrade_config(config), "run_alone": is_first}


def name_outputs(
    manifest: Mapping[str, Any], graph: str, names: Sequence[str], arrays: Sequence[Any]
) -> dict[str, Any]:
    """Give the named arrays of one of an export's graphs. Version 1 packed them into the columns of one array."""
    if manifest["version"] > 1:
        return dict(zip(names, arrays, strict=True))
    if len(arrays) == 2:
        return {"states": arrays[0], "tag_logits": arrays[1]}
    floats, whole = arrays[0], arrays[0].clip(-1, 2**30).astype(int)
    if graph == "read":
        numbers = (floats[:, 0], whole[:, 1], whole[:, 2], whole[:, 3], floats[:, 4])
        return dict(zip(("margins", "starts", "ends", "classes", "scores"), numbers, strict=True))
    return {
        "predicates": whole[..., :2],
        "pronoun_margins": floats[..., 2],
        "pronoun_types": whole[..., 3:7],
        "pronoun_scores": floats[..., 7:11],
        "clause_start_scores": floats[..., 11:16],
        "clause_starts": whole[..., 16:21],
        "clause_end_scores": floats[..., 21:26],
        "clause_ends": whole[..., 26:31],
        "argument_choices": whole[..., 31::5, None] - 1,  # it counted none as a choice
        "argument_starts": whole[..., 32::5],
        "argument_scores": floats[..., 33::5, None],
        "argument_none_scores": floats[..., 34::5],
        "argument_omitted_scores": floats[..., 35::5],
    }
