"""`zp-hf export`."""

from argparse import Namespace

from zp_hf.inference.export import export


def run(args: Namespace) -> None:
    export(args.model, args.folder, int8=not args.fp32)
    print(f"The exported model is in {args.folder}.")
