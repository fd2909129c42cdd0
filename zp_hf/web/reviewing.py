"""The app of `zp-hf review`. Its routes run on the event loop, so no two decisions are made at once."""

import shlex
from itertools import chain, count
from pathlib import Path

from fastapi import FastAPI, Request, Response
from msgspec import Struct

from zp_hf.review.showing import scene
from zp_hf.review.store import Review, StaleError
from zp_hf.review.verdicts import Verdict
from zp_hf.spans import Span
from zp_hf.web.apps import as_json, furnish, read_json
from zp_hf.web.guard import RefusalError

LARGEST_BODY = 2**16


class _Decision(Struct, forbid_unknown_fields=True):
    """With `before` and `after` swapped, it undoes itself."""

    document: int
    predicate: Span
    before: Verdict | None
    after: Verdict | None


def make_app(review: Review) -> FastAPI:
    app, total = FastAPI(openapi_url=None), len(review.doubts)

    @app.get("/doubts/{position}")
    async def doubt(position: int, open: bool = False) -> Response:
        """With `open`, give the first from here on that is undecided, or no scene if none is left."""
        places = (own % total for own in range(position, position + total))
        found = next((own for own in places if not open or review.is_open(review.doubts[own])), None)
        shown = None if found is None else scene(review, found)
        return as_json(
            {"scene": shown, "total": total, "decisions": review.count(), "command": _command(review.output)}
        )

    @app.post("/decisions")
    async def decide(request: Request) -> Response:
        decision = await read_json(request, _Decision)
        try:
            review.decide(decision.document, decision.predicate, decision.before, decision.after)
        except StaleError as error:
            raise RefusalError(409, str(error)) from None
        return as_json({})

    furnish(app, "review.html", file=str(review.output.absolute()))
    return app


def _command(output: Path) -> str:
    """Its paths are whole, so that it works from any folder."""
    output = output.absolute()
    folders = (output.with_name(f"adapted{suffix}") for suffix in chain([""], (f"-{n}" for n in count(2))))
    return shlex.join(["zp-hf", "adapt", str(output), "--output_dir", str(next(f for f in folders if not f.exists()))])
