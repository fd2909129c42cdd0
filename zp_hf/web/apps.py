"""What both apps share: a page with its files, JSON in and out, and one form of error."""

from pathlib import Path
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader
from starlette.exceptions import HTTPException

from zp_hf.errors import ZpError
from zp_hf.web.guard import RefusalError, refused

_TEMPLATES = Environment(loader=PackageLoader("zp_hf.web"), autoescape=True)


def furnish(app: FastAPI, template: str, **values: Any) -> None:
    """Give an app its page at `/`, and turn its errors into responses that name the cause."""
    page = _TEMPLATES.get_template(template).render(values)
    app.get("/", include_in_schema=False)(lambda: HTMLResponse(page))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (RefusalError, ZpError, HTTPException, RequestValidationError, OSError, Exception):
        app.add_exception_handler(kind, _explained)


async def _explained(_: Request, error: Exception) -> Response:
    match error:
        case RefusalError():
            return refused(error)
        case HTTPException():
            return refused(RefusalError(error.status_code, f"{error.detail}."))
        case RequestValidationError():
            return refused(RefusalError(422, "; ".join(f"{own['loc'][-1]}: {own['msg']}" for own in error.errors())))
        case ZpError():
            return refused(RefusalError(422, str(error)))
        case OSError():
            return refused(RefusalError(500, f"the server cannot use its disk ({error.strerror})."))
    return refused(RefusalError(500, "the server failed. Its log says where."))


async def read_json[T](request: Request, kind: type[T]) -> T:
    try:
        return msgspec.json.decode((await request.body()).removeprefix(b"\xef\xbb\xbf"), type=kind)
    except msgspec.ValidationError as error:
        raise RefusalError(422, f"{error}. Correct the request.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RefusalError(400, f"the body is no JSON in UTF-8 ({error}). Correct it.") from None


def as_json(value: Any) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")
