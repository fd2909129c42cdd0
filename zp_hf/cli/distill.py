"""`zp-hf distill`."""

from argparse import Namespace

from zp_hf.distillation.run import main


def run(args: Namespace) -> None:
    main(args.settings)
