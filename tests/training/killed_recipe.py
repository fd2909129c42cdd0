"""Run the analyser's recipe, and end it as a power cut would at the moment that the first argument names."""

import os
import signal
import sys

from zp_hf import ZeroPronounTrainer
from zp_hf.training.run import main

name, step = sys.argv[1].split("@")
method = getattr(ZeroPronounTrainer, name)


def killed(trainer, *args, **kwargs):
    if trainer.state.global_step == int(step):
        os.kill(os.getpid(), signal.SIGKILL)
    return method(trainer, *args, **kwargs)


setattr(ZeroPronounTrainer, name, killed)
main("analyzer", sys.argv[2:])
