"""The app of `zp-hf serve`."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi_offline import FastAPIOffline

from zp_hf import __version__
from zp_hf.inference.page import drawing_style
from zp_hf.inference.pipeline import TextPipeline
from zp_hf.models.annotator import Annotator
from zp_hf.web.api import Asked, answer, schemas
from zp_hf.web.apps import as_json, furnish, read_json
from zp_hf.web.batching import Batcher
from zp_hf.web.guard import RefusalError

_EXAMPLE = {"text": "姉がパンを買った。すぐ食べた。"}
_FAILURES = {
    400: "The body is no JSON, or the Host header is no name of this server.",
    403: "The request comes from a page of another site.",
    413: "The text is too long.",
    415: "The Content-Type is not application/json.",
    422: "A field is wrong.",
    503: "The server is overloaded. Send the request again later.",
}


def largest_body(max_characters: int) -> int:
    """JSON may spell a character in twelve bytes."""
    return 12 * max_characters + 2**16


def make_app(annotator: Annotator, max_characters: int) -> FastAPI:
    summary = "Find, resolve and restore what Japanese text leaves out."
    app = FastAPIOffline(title="zp_hf", summary=summary, version=__version__, redoc_url=None)
    batcher = Batcher(annotator, max_characters)
    TextPipeline(annotator)(_EXAMPLE["text"]).restore()  # so that the first request loads no dictionary
    failures: dict[Any, Any] = {
        status: {"description": cause} | _content("Failure") for status, cause in _FAILURES.items()
    }

    @app.post(
        "/analyze",
        operation_id="analyze",
        responses={200: {"description": "The analysis."} | _content("Analysis"), **failures},
        response_class=Response,
        openapi_extra={"requestBody": {"required": True} | _content("Asked", example=_EXAMPLE)},
    )
    async def analyze(request: Request) -> Response:
        """Analyse one text or conversation. Requests that arrive together share the model's batches."""
        document = (asked := await read_json(request, Asked)).document()
        if len(document.text) > max_characters:
            raise RefusalError(413, f"the text has over {max_characters:,} characters. Send it in parts.")
        return await batcher(document, asked.markup, lambda found: as_json(answer(asked, found)))

    @app.get("/health", operation_id="health")
    async def health() -> dict[str, str]:
        """Say that the model is loaded and the server answers."""
        return {"status": "ok", "version": __version__}

    app.get("/drawing.css", include_in_schema=False)(lambda: Response(drawing_style(), media_type="text/css"))
    furnish(app, "try.html")
    app.openapi().setdefault("components", {})["schemas"] = schemas()
    return app


def _content(schema: str, **more: Any) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}, **more}}}
