"""The analyser that comes with the package: an export, with its weights beside it for further training."""

from pathlib import Path

READY = "@ready"
"""Stands for it wherever a model is asked for."""
FOLDER = Path(__file__).with_name("model")
