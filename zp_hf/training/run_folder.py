"""Decide whether a run starts afresh or resumes, and never let it overwrite another."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from zp_hf.errors import ZpError
from zp_hf.files.writing import names_in, write_whole

RESULTS_FILE = "results.json"
"""Written last, so it marks a finished run."""
# The Trainer does not push names that start with an underscore.
FIRST_STAGE = "_first_stage"
NEW_ENCODER = "_BiDAF"
_SETTINGS_FILE = "_run.json"
_LOCK_FILE = "_run.lock"


@contextmanager
def claimed(folder: Path, settings: Mapping[str, Any], checkpoint: str | None) -> Iterator[None]:
    """Keep a folder for this run, and note its settings there. It must be empty, or hold a run that was broken off.

    That run must have the same settings, unless the user names the `checkpoint` to go on from.
    """
    if checkpoint and _step_of(Path(checkpoint)) is None:
        raise ZpError(f"{checkpoint} is no whole checkpoint. Leave out --resume_from_checkpoint to resume the latest.")
    check_usable(folder)  # before the lock too, which would add a file to a finished model
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK_FILE).acquire(blocking=False)
    except Timeout:
        raise ZpError(f"another run is still training in {folder}. Stop it, or give another --output_dir.") from None
    with lock:
        _refuse_finished(folder)
        first = folder / FIRST_STAGE
        begun = last_whole_checkpoint(folder) or last_whole_checkpoint(first) or (first / RESULTS_FILE).exists()
        if begun and not checkpoint and (changed := _changed(folder, settings)):
            raise ZpError(
                f"{folder} holds an unfinished run with another {', '.join(changed)}. Repeat its settings to resume "
                "it, name a checkpoint with --resume_from_checkpoint, or give another --output_dir."
            )
        write_whole(folder / _SETTINGS_FILE, json.dumps(_hashed(settings), indent=1))
        yield


def check_usable(folder: Path) -> None:
    """Refuse a folder that holds anything but a run that was broken off."""
    names = names_in(folder)
    if names - {_LOCK_FILE} and names.isdisjoint({_SETTINGS_FILE, RESULTS_FILE}):
        raise ZpError(f"{folder} holds other files, which could be overwritten or pushed. Give an empty --output_dir.")
    _refuse_finished(folder)


def _refuse_finished(folder: Path) -> None:
    if (folder / RESULTS_FILE).exists():
        raise ZpError(f"{folder} already holds a trained model. Give another --output_dir, or delete that one.")


def finish(folder: Path, results: Mapping[str, Any]) -> None:
    """Write the results, which marks the run as finished."""
    write_whole(folder / RESULTS_FILE, json.dumps(results, indent=1))


def is_finished_with(folder: Path, settings: Mapping[str, Any]) -> bool:
    """Whether the folder holds a finished run with these settings."""
    return all((folder / name).exists() for name in (RESULTS_FILE, _SETTINGS_FILE)) and not _changed(folder, settings)


def _hashed(settings: Mapping[str, Any]) -> dict[str, str]:
    """Values may be secrets or private paths."""
    return {key: hashlib.sha256(repr(value).encode()).hexdigest()[:16] for key, value in settings.items()}


def _changed(folder: Path, settings: Mapping[str, Any]) -> list[str]:
    earlier = json.loads((folder / _SETTINGS_FILE).read_text(encoding="utf-8"))
    return [key for key, value in _hashed(settings).items() if earlier.get(key, value) != value]


def last_whole_checkpoint(folder: Path) -> Path | None:
    """Find the latest checkpoint that was saved to its end."""
    steps = {step: path for path in folder.glob("checkpoint-*") if (step := _step_of(path)) is not None}
    return steps[max(steps)] if steps else None


def _step_of(checkpoint: Path) -> int | None:
    """Read the step from the file that the Trainer writes last, or give None if the save did not get that far."""
    try:
        return json.loads((checkpoint / "trainer_state.json").read_text(encoding="utf-8"))["global_step"]
    except OSError, json.JSONDecodeError:
        return None
