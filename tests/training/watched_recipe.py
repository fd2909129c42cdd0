"""Run the recipe that the first argument names, and have each process write down what it ended with."""

import hashlib
import json
import runpy
import sys
from pathlib import Path

import torch

import zp_hf.training.trainer
from zp_hf import ZeroPronounTrainer

create_model_card = ZeroPronounTrainer.create_model_card


def report(trainer, **kwargs):
    weights = b"".join(weight.numpy().tobytes() for weight in trainer.model.state_dict().values())
    state = {
        "world_size": trainer.args.world_size,
        "threads": torch.get_num_threads(),
        "weights": hashlib.sha256(weights).hexdigest(),
        "scores": trainer.scores,
    }
    Path(f"process-{trainer.args.process_index}.json").write_text(json.dumps(state))
    create_model_card(trainer, **kwargs)


ZeroPronounTrainer.create_model_card = report
zp_hf.training.trainer._CPU_STEP_TOKENS = 200  # so that the processes take their batches in different numbers of parts
runpy.run_path(str(Path(__file__).parents[2] / "recipes" / f"train_{sys.argv.pop(1)}.py"), run_name="__main__")
