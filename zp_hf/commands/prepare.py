"""`zp-hf prepare`."""

import json
from argparse import Namespace

from zp_hf.corpora.hub import push_dataset
from zp_hf.corpora.prepare import prepare


def run(args: Namespace) -> None:
    prepared = prepare(args.dataset, args.source, quiet=True)
    print(prepared.describe(), end="\n\n")
    if checkout := prepared.link():
        print(f'In {checkout}, load it with datasets.load_dataset("zp_hf/{prepared.kind.name}").')
    print(f"Anywhere, load it with datasets.load_dataset({json.dumps(str(prepared.folder), ensure_ascii=False)}).")
    if args.push_to_hub:
        print(f"Pushed to {push_dataset(prepared, args.push_to_hub, args.public)}")
