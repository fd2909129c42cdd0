"""`zp-hf serve`."""

from argparse import Namespace

from zp_hf.bounds import Size, check_value
from zp_hf.cli.texts import load_analyzer
from zp_hf.extras import import_extra


def run(args: Namespace) -> None:
    check_value("--max_characters", args.max_characters, Size)
    listening, serving = (import_extra(f"zp_hf.web.{name}", "web") for name in ("listening", "serving"))
    with listening.listen(args.host, args.port) as taken:
        app = serving.make_app(load_analyzer(args.model, args.device, needs_arguments=True), args.max_characters)
        listening.serve(app, taken, args.host, args.allow_host, serving.largest_body(args.max_characters))
