"""Keep what is slow to build, in folders that appear whole or not at all and never change."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from zp_hf.files.writing import new_folder

CONVERTER_VERSION = 6
"""Raise this whenever the same source would give other rows, other Documents or another summary."""


def cache_folder() -> Path:
    """Where downloads and prepared datasets are kept: `ZP_HF_CACHE`, or else `~/.cache/zp_hf`."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "zp_hf")
    return Path(os.environ.get("ZP_HF_CACHE") or default).expanduser().absolute()


def built_once(name: str, key: str, build: Callable[[Path], None]) -> Path:
    """Give the folder for this key. If it is new, `build` fills an empty one, which then takes its place."""
    digest = hashlib.sha256(os.fsencode(f"{CONVERTER_VERSION} {key}")).hexdigest()[:16]
    folder = cache_folder() / f"{name}-{digest}"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                with new_folder(folder) as draft:
                    build(draft)
    return folder
