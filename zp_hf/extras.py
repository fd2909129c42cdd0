"""Import what only one of the package's extras installs."""

from importlib import import_module
from types import ModuleType

from zp_hf.errors import ZpError


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module, or say how to install its extra."""
    try:
        return import_module(module)
    except ImportError as error:
        raise ZpError(f"this needs {(error.name or module).partition('.')[0]}. {how_to_install(extra)}") from None


def how_to_install(extra: str) -> str:
    """Give a command that works wherever zp_hf was installed from: it names the extra's own packages."""
    from importlib.metadata import requires

    marked = (requirement.partition(";") for requirement in requires("zp_hf") or ())
    packages = [package for package, _, marker in marked if f'extra == "{extra}"' in marker]
    return f"To install the {extra} extra, run: pip install " + " ".join(f'"{package}"' for package in packages)
