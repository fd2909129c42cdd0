"""`zp-hf prepare`."""

import json
from argparse import Namespace

from zp_hf.corpora.prepare import prepare
from zp_hf.errors import ZpError


def run(args: Namespace) -> None:
    if args.public and not args.push_to_hub:
        raise ZpError("--public is for a push. Pass --push_to_hub with it.")
    prepared = prepare(args.dataset, args.source, quiet=True)
    print(prepared.describe(), end="\n\n")
    if checkout := prepared.link():
        print(f'In {checkout}, load it with datasets.load_dataset("zp_hf/{prepared.kind.name}").')
    print(f"Anywhere, load it with datasets.load_dataset({json.dumps(str(prepared.folder), ensure_ascii=False)}).")
    if args.push_to_hub:
        print(f"Pushed to the dataset {prepared.push(args.push_to_hub, args.public)}.")
