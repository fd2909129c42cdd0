"""The `zp-hf` command. A subcommand's module is imported only when it runs, so that `--help` answers at once."""

from collections.abc import Sequence
from importlib import import_module

from zp_hf.cli.flags import make_parser
from zp_hf.program import as_program


def main(argv: Sequence[str] | None = None) -> None:
    """Run `zp-hf`."""
    with as_program():
        args = make_parser().parse_args(argv)
        import_module(f"zp_hf.cli.{args.command}").run(args)
