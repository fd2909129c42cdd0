"""Refuse what an app should never see: other sites' requests, and bodies that are too large or no JSON."""

import asyncio
import ipaddress
import logging
import traceback
from collections.abc import Sequence

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_BODY_SECONDS = 30
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
_DOCS_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"  # for Swagger UI


class RefusalError(Exception):
    """Becomes a response with this status, and the cause as its `error`."""

    def __init__(self, status: int, cause: str) -> None:
        self.status, self.cause = status, cause


class Guard:
    """`names` are what clients may call the server, beside `localhost`, its `host` and any IP address.

    A page of another site can point its own name at this machine, but it cannot make that name an address.
    """

    def __init__(self, app: ASGIApp, host: str, names: Sequence[str], largest_body: int) -> None:
        self._app, self._largest_body = app, largest_body
        self._names = {_name_in(name) for name in names}
        self._hosts = {"localhost", host.lower(), *self._names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        policy = _DOCS_POLICY if scope["path"] == "/docs" else _POLICY
        added = [(b"content-security-policy", policy.encode()), (b"x-content-type-options", b"nosniff")]
        has_begun = False

        async def respond(message: Message) -> None:
            nonlocal has_begun
            if not has_begun:
                has_begun, message["headers"] = True, [*message["headers"], *added, (b"cache-control", b"no-store")]
            await send(message)

        try:
            self._check(headers := Headers(scope=scope), scope["method"])
            waiting = [{"type": "http.request", "body": await self._body(headers, receive)}]

            async def replay() -> Message:
                return waiting.pop() if waiting else await receive()

            await self._app(scope, replay, respond)
        except RefusalError as refusal:
            await refused(refusal)(scope, receive, respond)
        except Exception as error:  # its message may quote the user's text, so only its kind and place are logged
            place = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger(__name__).error("A request failed with %s:\n%s", type(error).__name__, place)
        return None

    def _check(self, headers: Headers, method: str) -> None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if _name_in(host) not in self._hosts and not _is_address(_name_in(host)):
            raise RefusalError(400, "the Host header is no name of this server. Start it with --allow_host NAME.")
        site = (origin or "").lower().partition("://")[2]
        if origin is not None and site != host and _name_in(site) not in self._names:
            raise RefusalError(403, "the Origin header names another site, whose pages may not call this server.")
        if method == "POST" and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise RefusalError(415, "the body is not declared as JSON. Send Content-Type: application/json.")

    async def _body(self, headers: Headers, receive: Receive) -> bytes:
        body, size, has_more = bytearray(), int(headers.get("content-length", 0)), True
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                while has_more and size <= self._largest_body:
                    body += (message := await receive()).get("body", b"")
                    size, has_more = max(size, len(body)), message.get("more_body", False)
        except TimeoutError:
            raise RefusalError(408, f"the body did not arrive within {_BODY_SECONDS} seconds. Send it again.") from None
        if size > self._largest_body:
            raise RefusalError(413, f"the body has over {self._largest_body:,} bytes. Send less at a time.")
        return bytes(body)


def refused(refusal: RefusalError) -> JSONResponse:
    return JSONResponse({"error": refusal.cause}, refusal.status, {"Retry-After": "1"} if refusal.status == 503 else {})


def _name_in(host: str) -> str:
    """Take off the port, and the brackets of an IPv6 address."""
    return (host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]).lower()


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
