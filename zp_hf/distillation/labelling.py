"""Have a teacher label passages, a shard at a time. Shards are cached, so a run that is broken off loses only one."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec
from huggingface_hub import snapshot_download

from zp_hf.corpora.cache import built_once
from zp_hf.errors import ZpError
from zp_hf.inference.exported import MANIFEST, device_for, find_export
from zp_hf.inference.pipeline import pipeline
from zp_hf.models.analyzer.lessons import Lesson
from zp_hf.models.annotator import Annotator
from zp_hf.models.loading import labels_known_to

_SHARD_CHARACTERS = 50_000


def shards_of(passages: Iterable[Lesson]) -> Iterator[list[Lesson]]:
    """Group passages into about a minute's work for a large teacher on a CPU."""
    shard, size = [], 0
    for passage in passages:
        shard.append(passage)
        if (size := size + len(passage.text)) >= _SHARD_CHARACTERS:
            yield shard
            shard, size = [], 0
    yield from [shard] * bool(shard)


class Teacher:
    """A trained or exported analyser. It is known by its files, and is loaded only if there is something to label."""

    def __init__(self, name: str, device: Any = None) -> None:
        self._name, self._device, export = name, device_for(name, device), find_export(name)
        if export is None and labels_known_to(name) is None:
            raise ZpError(f"{name} is no analyser, so it cannot teach. Train one with `zp-hf train analyzer`.")
        folder = export or Path(name if Path(name).is_dir() else snapshot_download(name))
        config = msgspec.json.decode((folder / (MANIFEST if export else "config.json")).read_bytes())
        self.taught_by: list[dict[str, str]] = config.get("config", config).get("taught_by", [])
        total = hashlib.sha256(msgspec.json.encode(config))
        for path in sorted(own for own in folder.iterdir() if own.suffix in (".safetensors", ".onnx", ".data")):
            with path.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        self.digest = total.hexdigest()

    @cached_property
    def _annotator(self) -> Annotator:
        return pipeline(self._name, self._device).annotator

    def label(self, shard: Sequence[Lesson]) -> Path:
        """Give the file of a shard's Lessons, which `read_lessons` reads."""
        key = f"{self.digest} {hashlib.sha256(msgspec.msgpack.encode(shard)).hexdigest()}"
        return built_once("lessons", key, partial(self._write, shard)) / "lessons"

    def _write(self, shard: Sequence[Lesson], folder: Path) -> None:
        (folder / "lessons").write_bytes(msgspec.msgpack.encode(self._annotator(shard, given=False)))


def read_lessons(path: Path) -> list[Lesson]:
    """Read a shard that `Teacher.label` wrote."""
    return msgspec.msgpack.decode(path.read_bytes(), type=list[Lesson])
