"""`zp-hf review`."""

from argparse import Namespace

from zp_hf.extras import import_extra
from zp_hf.review.store import open_review


def run(args: Namespace) -> None:
    listening, reviewing = (import_extra(f"zp_hf.web.{name}", "web") for name in ("listening", "reviewing"))
    with open_review(args.file, args.output) as review, listening.listen(args.host, args.port) as taken:
        print(f"Each decision is saved at once in {review.output}.")
        listening.serve(reviewing.make_app(review), taken, args.host, args.allow_host, reviewing.LARGEST_BODY)
