"""Decide whether a run starts afresh or resumes, and never let it overwrite another."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from zp_hf.errors import ZpError

RESULTS_FILE = "results.json"
"""Written last, so it marks a finished run."""
_SETTINGS_FILE = "_run.json"  # the Trainer does not push names that start with an underscore


def claim(folder: Path, settings: Mapping[str, Any], checkpoint: str | None) -> None:
    """Note the settings of a run in its folder, which must be empty or hold an unfinished run.

    That run must have the same settings, unless the user names the `checkpoint` to go on from.
    """
    if checkpoint and _step_of(Path(checkpoint)) is None:
        raise ZpError(f"{checkpoint} is no whole checkpoint. Leave out --resume_from_checkpoint to resume the latest.")
    # Hashed, because values may be secrets or private paths.
    record = {key: hashlib.sha256(repr(value).encode()).hexdigest()[:16] for key, value in settings.items()}
    note = folder / _SETTINGS_FILE
    if (folder / RESULTS_FILE).exists():
        raise ZpError(f"{folder} already holds a trained model. Give another --output_dir, or delete that one.")
    if note.exists():
        earlier = json.loads(note.read_text(encoding="utf-8"))
        changed = [key for key in record if key in earlier and earlier[key] != record[key]]
        if changed and not checkpoint and last_whole_checkpoint(folder):
            raise ZpError(
                f"{folder} holds an unfinished run with another {', '.join(changed)}. Repeat its settings to resume "
                "it, name a checkpoint with --resume_from_checkpoint, or give another --output_dir."
            )
    elif folder.exists() and any(folder.iterdir()):
        raise ZpError(f"{folder} holds other files, which could be overwritten or pushed. Give an empty --output_dir.")
    folder.mkdir(parents=True, exist_ok=True)
    note.write_text(json.dumps(record), encoding="utf-8")


def last_whole_checkpoint(folder: Path) -> Path | None:
    """Find the latest checkpoint that was saved to its end."""
    steps = {step: path for path in folder.glob("checkpoint-*") if (step := _step_of(path)) is not None}
    return steps[max(steps)] if steps else None


def _step_of(checkpoint: Path) -> int | None:
    """Read the step from the file that the Trainer writes last, or give None if the save did not get that far."""
    try:
        return json.loads((checkpoint / "trainer_state.json").read_text(encoding="utf-8"))["global_step"]
    except (OSError, json.JSONDecodeError):
        return None
