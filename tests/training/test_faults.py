"""A run that is broken off goes on to the result of an unbroken one."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import FAST_FLAGS, no_file_over

from zp_hf import ZeroPronounTrainer
from zp_hf.training.run import main

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")]


@pytest.fixture(scope="module")
def flags(encoder):
    settings = ["--model_name_or_path", encoder(), "--max_steps", "12", "--dropout", "0.1"]
    return lambda folder: [*FAST_FLAGS, *settings, "--output_dir", str(folder)]


@pytest.fixture(scope="module")
def unbroken(flags, tmp_path_factory):
    main("analyzer", flags(folder := tmp_path_factory.mktemp("unbroken")))
    return folder


def outcome(folder):
    results = json.loads((folder / "results.json").read_text())
    files = [(folder / name).read_bytes() for name in ("model.safetensors", "config.json", "_test_predictions.jsonl")]
    return results["validation"], results["test"], files


def test_after_a_kill_in_a_step_in_a_save_and_in_the_scoring(flags, unbroken, tmp_path):
    moments = {"compute_loss@4": None, "_save_optimizer_and_scheduler@9": "checkpoint-3", "predict@12": "checkpoint-6"}
    for moment, resumed in moments.items():
        command = [sys.executable, Path(__file__).with_name("killed_recipe.py"), moment, *flags(tmp_path)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert done.returncode == -signal.SIGKILL, done.stderr[-3000:]
        assert f"Resuming from {tmp_path / resumed}." in done.stderr if resumed else "Resuming" not in done.stderr
    main("analyzer", flags(tmp_path))
    assert outcome(tmp_path) == outcome(unbroken)


@pytest.mark.parametrize("too_large", ["model.safetensors", "optimizer.pt"])
def test_after_a_full_disk(flags, unbroken, tmp_path, too_large):
    size = next(unbroken.glob(f"checkpoint-*/{too_large}")).stat().st_size
    with no_file_over(size - 10_000), pytest.raises(SystemExit, match=f"^error: {tmp_path}: there is no room"):
        main("analyzer", flags(tmp_path))
    main("analyzer", flags(tmp_path))
    assert outcome(tmp_path) == outcome(unbroken)


def test_a_second_run_stays_out_of_the_folder_and_ctrl_c_frees_it(flags, unbroken, tmp_path, monkeypatch):
    def start_another(*args, **kwargs):
        with pytest.raises(SystemExit, match="another run is still training"):
            main("analyzer", flags(tmp_path))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(ZeroPronounTrainer, "train", start_another)
        with pytest.raises(SystemExit, match=r"^130$"):
            main("analyzer", flags(tmp_path))
    main("analyzer", flags(tmp_path))
    assert outcome(tmp_path) == outcome(unbroken)
