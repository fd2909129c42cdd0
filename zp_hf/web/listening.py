"""Run an app on a port."""

import socket
from collections.abc import Sequence

import uvicorn
from starlette.types import ASGIApp

from zp_hf.errors import ZpError
from zp_hf.web.guard import Guard

_CONNECTIONS = 512  # beyond which uvicorn answers 503


def listen(host: str, port: int) -> socket.socket:
    """Take a port. One that is in use then shows before a model has loaded."""
    try:
        taken = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise ZpError(f"cannot listen on {host}, port {port} ({error}). Give another --port or --host.") from None
    # The connections inherit this. Without it, a body waits 40 ms for its headers to be acknowledged.
    taken.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return taken


def serve(app: ASGIApp, taken: socket.socket, host: str, names: Sequence[str], largest_body: int) -> None:
    """Run until Ctrl-C. Requests are not logged, since an address may hold a user's text."""
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"{f'[{shown}]' if ':' in shown else shown}:{taken.getsockname()[1]}"
    print(f"Open http://{address}/ in a browser. Ctrl-C stops the server.", flush=True)
    guarded = Guard(app, host, names, largest_body)
    config = uvicorn.Config(guarded, log_level="error", access_log=False, limit_concurrency=_CONNECTIONS, ws="none")
    uvicorn.Server(config).run([taken])
