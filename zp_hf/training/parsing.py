"""Read a run's settings from a preset, a YAML file and flags. Each overrides the one before."""

import dataclasses
import difflib
import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NoReturn

import yaml
from transformers import HfArgumentParser

from zp_hf.corpora.sources import read_text
from zp_hf.errors import ZpError
from zp_hf.training.arguments import DataArguments, ModelArguments, ZeroPronounTrainingArguments
from zp_hf.training.recipes import Recipe

Settings = tuple[ModelArguments, DataArguments, ZeroPronounTrainingArguments]

# A preset's numbers of layers suit its own encoder, so each is dropped when the user gives any of these.
_LAYER_COUNTS = {"encoder_layers": {"model_name_or_path"}, "frozen_layers": {"model_name_or_path", "encoder_layers"}}


class _Parser(HfArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ZpError(f"{message}. See --help.")


def parse_settings(recipe: Recipe, argv: Sequence[str]) -> Settings:
    """Parse `[CONFIG.yaml] [--preset NAME] [--flags]`."""
    groups = (recipe.model_arguments, recipe.data_arguments, ZeroPronounTrainingArguments)
    fields = [[field.name for field in dataclasses.fields(group) if field.init] for group in groups]
    names = ["preset", *chain(*fields)]
    parser = _Parser(groups, usage="%(prog)s [CONFIG.yaml] [--preset NAME] [--flags]", allow_abbrev=False)
    parser.add_argument(
        "--preset", choices=recipe.presets, default=recipe.default_preset, help="Settings that come with zp_hf."
    )
    flags = list(argv)
    if flags and not flags[0].startswith("-"):
        flags = _read_flags(Path(flags[0]), names) + flags[1:]
    if preset := parser.parse_known_args(flags)[0].preset:
        given = {flag.lstrip("-").partition("=")[0].replace("-", "_") for flag in flags if flag.startswith("--")}
        dropped = [f"--{name}=0" for name, causes in _LAYER_COUNTS.items() if given & causes]
        flags = _read_flags(recipe.presets[preset], names) + dropped + flags
    namespace, unknown = parser.parse_known_args(flags)
    if unknown:
        raise ZpError(f"there is no flag {unknown[0]}. {_hint(unknown[0].lstrip('-').partition('=')[0], names)}")
    model, data, training = ({name: getattr(namespace, name) for name in group} for group in fields)
    try:
        return recipe.model_arguments(**model), recipe.data_arguments(**data), ZeroPronounTrainingArguments(**training)
    except ValueError as error:
        raise ZpError(str(error)) from None


def _hint(name: str, names: list[str]) -> str:
    close = difflib.get_close_matches(name, names, n=1)
    return f"Did you mean {close[0]}?" if close else "See --help."


def _read_flags(path: Path, names: list[str]) -> list[str]:
    """Turn a YAML file into flags, so that its values are converted and checked as flags are."""
    if not path.is_file():
        raise ZpError(f"{path}: no such file. Give a YAML file of settings, or only flags.")
    try:
        settings = yaml.safe_load(read_text(path)) or {}
    except (yaml.YAMLError, RecursionError) as error:
        raise ZpError(f"{path}: this is not valid YAML. Correct it: {error}") from None
    if not isinstance(settings, dict):
        raise ZpError(f"{path}: this holds no settings. Write one `name: value` on each line.")
    flags = []
    for name, value in settings.items():
        if name not in names:
            raise ZpError(f"{path}: there is no setting {name!r}. {_hint(str(name), names)}")
        if isinstance(value, list):
            flags += [f"--{name}", *map(str, value)]
        elif value is not None:
            flags.append(f"--{name}={_spell(name, value)}")
    return flags


def _spell(name: str, value: Any) -> str:
    if value is False and name.endswith("_strategy"):  # YAML reads a bare `no` as false
        return "no"
    return json.dumps(value) if isinstance(value, dict) else str(value)
