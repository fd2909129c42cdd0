"""`zp-hf curve`."""

from argparse import Namespace

from zp_hf.training.curves import draw_curve


def run(args: Namespace) -> None:
    print(draw_curve(args.name, args.values, args.settings))
