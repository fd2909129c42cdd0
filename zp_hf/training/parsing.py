"""Read a run's settings from a preset, a YAML file and flags. Each overrides the one before."""

import dataclasses
import difflib
import json
from collections.abc import Sequence
from itertools import chain, takewhile
from pathlib import Path
from typing import NoReturn

import yaml
from transformers import HfArgumentParser

from zp_hf.errors import ZpError
from zp_hf.files.sources import read_text
from zp_hf.training.arguments import DataArguments, ModelArguments
from zp_hf.training.recipes import Recipe
from zp_hf.training.training_arguments import ZeroPronounTrainingArguments

Settings = tuple[ModelArguments, DataArguments, ZeroPronounTrainingArguments]

# These settings of a preset suit its own encoder, so each is dropped when the user gives any of these.
_OF_ITS_ENCODER = {
    "encoder_layers": {"model_name_or_path"},
    "frozen_layers": {"model_name_or_path", "encoder_layers"},
    "feed_forward_size": {"model_name_or_path"},
}


class _Parser(HfArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ZpError(f"{message}. See --help.")


def parse_settings(recipe: Recipe, argv: Sequence[str]) -> Settings:
    """Parse `[CONFIG.yaml] OPERANDS [--preset NAME] [--flags]`."""
    groups = (recipe.model_arguments, recipe.data_arguments, ZeroPronounTrainingArguments)
    fields = [[field.name for field in dataclasses.fields(group) if field.init] for group in groups]
    names = ["preset", *chain(*fields)]
    operands = " ".join(recipe.operands).upper() + "… " * bool(recipe.operands)
    parser = _Parser(groups, usage=f"%(prog)s [CONFIG.yaml] {operands}[--preset NAME] [--flags]", allow_abbrev=False)
    parser.add_argument(
        "--preset", choices=recipe.presets, default=recipe.default_preset, help="Settings that come with zp_hf."
    )
    lists = {action.dest for action in parser._actions if action.nargs == "+"}
    flags = _joined(_flagged(argv, recipe.operands), lists)
    if flags and not flags[0].startswith("-"):
        flags = _read_flags(Path(flags[0]), names) + flags[1:]
    if preset := parser.parse_known_args(flags)[0].preset:
        given = set(map(_name_of, flags))
        dropped = {name for name, causes in _OF_ITS_ENCODER.items() if given & causes}
        flags = [flag for flag in _read_flags(recipe.presets[preset], names) if _name_of(flag) not in dropped] + flags
    namespace, unknown = parser.parse_known_args(flags)
    if unknown:
        raise ZpError(f"there is no flag {unknown[0]}. {_hint(unknown[0].lstrip('-').partition('=')[0], names)}")
    model, data, training = ({name: getattr(namespace, name) for name in group} for group in fields)
    try:
        return recipe.model_arguments(**model), recipe.data_arguments(**data), ZeroPronounTrainingArguments(**training)
    except ValueError as error:
        raise ZpError(str(error)) from None


def _flagged(argv: Sequence[str], operands: Sequence[str]) -> list[str]:
    """Put its flag before each operand."""
    start = bool(argv) and argv[0].endswith((".yaml", ".yml"))
    count, flags = len(list(takewhile(lambda word: not word.startswith("-"), argv[start:]))), list(argv)
    for index, name in reversed(list(enumerate(operands[:count], start))):
        flags.insert(index, f"--{name}")
    return flags


def _name_of(word: str) -> str | None:
    return word[2:].partition("=")[0].replace("-", "_") if word.startswith("--") else None


def _joined(argv: Sequence[str], lists: set[str]) -> list[str]:
    """A flag that takes a list gathers the values of all its repeats. No repeat may drop a source."""
    groups: list[list[str]] = [[]]
    first: dict[str, list[str]] = {}
    for word in argv:
        if (name := _name_of(word)) is None:
            groups[-1].append(word)
        elif name in lists:
            groups.append(first.setdefault(name, [f"--{name}"]))
            groups[-1] += word.split("=", 1)[1:]
        elif name.endswith("source") and name in first:
            raise ZpError(f"--{name} is given twice, but this recipe takes one. Put the files in one folder.")
        else:
            groups.append(first.setdefault(name, [word]) if name.endswith("source") else [word])
    return [word for group in {id(group): group for group in groups}.values() for word in group]


def _hint(name: str, names: list[str]) -> str:
    close = difflib.get_close_matches(name, names, n=1)
    return f"Did you mean {close[0]}?" if close else "See --help."


def _read_flags(path: Path, names: list[str]) -> list[str]:
    """Turn a YAML file into flags, so that its values are converted and checked as flags are."""
    if not path.is_file():
        raise ZpError(f"{path}: no such file. Give a YAML file of settings, or only flags.")
    try:
        root = yaml.compose(read_text(path), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise ZpError(f"{path}: this is not valid YAML. Correct it: {error}") from None
    if not isinstance(root, yaml.MappingNode | None):
        raise ZpError(f"{path}: this holds no settings. Write one `name: value` on each line.")
    flags, seen = [], set()
    for key, value in root.value if root else ():
        place = f"{path}, line {key.start_mark.line + 1}"
        if (name := key.value) not in names:
            raise ZpError(f"{place}: there is no setting {name!r}. {_hint(str(name), names)}")
        if name in seen:
            raise ZpError(f"{place}: {name} is set twice. Keep one, and write several values as a list.")
        seen.add(name)
        if isinstance(value, yaml.SequenceNode):
            flags += [f"--{name}", *map(_spelt, value.value)]
        elif not value.tag.endswith(":null"):
            flags.append(f"--{name}={_spelt(value)}")
    return flags


def _spelt(node: yaml.Node) -> str:
    """Give a value as it is written. YAML itself would read 0104 as 68, and `no` as false."""
    return (
        node.value
        if isinstance(node, yaml.ScalarNode)
        else json.dumps(yaml.safe_load(yaml.serialize(node)), default=str)
    )
