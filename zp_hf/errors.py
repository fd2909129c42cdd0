"""The error that users can fix, and how programs report it."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType


class ZpError(ValueError):
    """A problem with the input or the settings. The message names the place, the cause and the remedy."""


@contextmanager
def exit_on_error() -> Iterator[None]:
    """End a program with one line and status 1, not a traceback, on an error that is no bug. Ctrl-C gives 130."""
    try:
        yield
    except (ZpError, OSError) as error:
        sys.exit(f"error: {' '.join(str(error).split())}")
    except KeyboardInterrupt:
        sys.exit(130)


def check_version(version: int, newest: int, subject: str) -> None:
    """Refuse stored data of a format version that this release does not know."""
    if version > newest:
        raise ZpError(f"{subject} has format version {version}, from a newer zp_hf. Upgrade zp_hf.")


@contextmanager
def quiet(logger_name: str) -> Iterator[None]:
    """Hold back a library's warnings within this block."""
    logger = logging.getLogger(logger_name)
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that one of the package's extras installs."""
    try:
        return import_module(module)
    except ImportError:
        raise ZpError(f"this needs {module.partition('.')[0]}. {how_to_install(extra)}") from None


def how_to_install(extra: str) -> str:
    """Give a command that works wherever zp_hf was installed from: it names the extra's own packages."""
    from importlib.metadata import requires

    marked = (requirement.partition(";") for requirement in requires("zp_hf") or ())
    packages = [package for package, _, marker in marked if f'extra == "{extra}"' in marker]
    return f"To install the {extra} extra, run: pip install " + " ".join(f'"{package}"' for package in packages)
