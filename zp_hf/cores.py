"""Count the CPU cores that this process may use."""

import os

import psutil


def usable_cores() -> int:
    """Count physical cores, within the process's affinity, and share them among the processes of a launch."""
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count()
    cores = min(psutil.cpu_count(logical=False) or 1, allowed or 1)
    return max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", "1")))
