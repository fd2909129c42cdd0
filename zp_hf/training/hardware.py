"""Fit a run to the machine."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
import torch
from accelerate.utils import parse_flag_from_env
from transformers import PreTrainedModel

from zp_hf.cores import usable_cores


def on_cpu() -> bool:
    """Whether there is no accelerator, or accelerate was told not to use it."""
    return parse_flag_from_env("ACCELERATE_USE_CPU") or not torch.accelerator.is_available()


def launch_chose_precision() -> bool:
    """Whether the user gave `accelerate launch` a precision. It passes on "no" both for that and for no choice."""
    if (precision := os.environ.get("ACCELERATE_MIXED_PRECISION")) != "no":
        return precision is not None
    from accelerate.commands.config import default_config_file

    words = launcher.cmdline() if (launcher := psutil.Process().parent()) else []
    flags = {word.partition("=")[0].lstrip("-").replace("-", "_") for word in words if word.startswith("--")}
    is_launched = any("accelerate" in Path(word).name for word in words[:3])
    is_configured = "config_file" in flags or ("cpu" not in flags and Path(default_config_file).is_file())
    return "mixed_precision" in flags or is_configured or not is_launched


def has_fast_bf16(cpu: bool) -> bool:
    """Whether bf16 runs in hardware. Emulated, it is slower than fp32."""
    if not cpu:
        return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


@contextmanager
def fastest_training_attention(model: PreTrainedModel) -> Iterator[None]:
    """Within this block a model on a CPU uses eager attention, whose backward pass there is far faster than SDPA's."""
    switch = model.device.type == "cpu" and model.config._attn_implementation == "sdpa"
    if switch:
        model.set_attn_implementation("eager")
    try:
        yield
    finally:
        if switch:
            model.set_attn_implementation("sdpa")


def set_cpu_threads(threads: int | None) -> None:
    """Use this many threads, or else one for each core, though `accelerate launch` limits a lone CPU process to one."""
    launched = "ACCELERATE_MIXED_PRECISION" in os.environ
    if threads is None and launched and torch.get_num_threads() == 1 and "WORLD_SIZE" not in os.environ:
        launcher = psutil.Process().parent()
        if launcher is not None and "OMP_NUM_THREADS" not in launcher.environ():  # otherwise the limit is the user's
            threads = usable_cores()
    elif threads is None and "OMP_NUM_THREADS" not in os.environ:  # torch does not see a container's quota
        threads = min(torch.get_num_threads(), usable_cores())
    if threads:
        torch.set_num_threads(threads)


def keep_freed_memory() -> None:
    """Stop glibc from handing each step's tensors back to the system, only to fault them in again at the next."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(mmap_threshold, 2**27)
