"""`zp-hf train`."""

from argparse import Namespace

from zp_hf.training.run import main


def run(args: Namespace) -> None:
    main(args.recipe, args.settings)
