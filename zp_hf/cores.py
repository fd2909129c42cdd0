"""Count the CPU cores that this process may use."""

import os

import loky
import psutil


def usable_cores() -> int:
    """Count physical cores, within the affinity and a container's quota, and share them among a launch's processes."""
    cores = min(psutil.cpu_count(logical=False) or 1, loky.cpu_count())
    return max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", "1")))
