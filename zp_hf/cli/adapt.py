"""`zp-hf adapt`."""

from argparse import Namespace

from zp_hf.review.adaptation import main


def run(args: Namespace) -> None:
    main(args.settings)
