"""Time `zp-hf serve` beside the pipeline, and watch its memory.

    python benchmarks/serving.py [MODEL] [--requests N]

Each request is one of the short chats of documents.txt, made distinct, and asks for all that is given by default. The
pipeline does the same work on a list of them. The clients share the machine with the server.
"""

import argparse
import asyncio
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psutil
from restoration_quality import examples

import zp_hf
from zp_hf.ready import READY
from zp_hf.web.api import Asked, answer
from zp_hf.web.apps import as_json

COMMAND = [sys.executable, "-c", "from zp_hf.cli import main; main()"]
CLIENTS, ROUNDS = 16, 5
HEAD = b"POST /analyze HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"


@contextmanager
def running_server(*words: str) -> Iterator[tuple[int, int]]:
    """Run `zp-hf serve` within this block, and give its port and its process ID."""
    with subprocess.Popen([*COMMAND, "serve", *words, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.findall(r":(\d+)/", next(iter(server.stdout or ())))[0]), server.pid
        finally:
            server.kill()


def chats(count: int, first: int) -> list[list[dict[str, str]]]:
    """A batch tokenizes a sentence once however often it stands there, so none is alike."""
    known = [own.source for own in examples() if isinstance(own.source, list)]
    return [
        [m | {"content": f"{n}、{m['content']}"} for m in known[n % len(known)]] for n in range(first, first + count)
    ]


async def client(port: int, waiting: Iterator[Any]) -> list[float]:
    """Speak HTTP by hand, since a client library would take as much of the cores as the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    seconds = []
    for chat in waiting:
        body, start = json.dumps({"messages": chat}).encode(), time.perf_counter()
        writer.write(HEAD % len(body) + body)
        if not (length := re.match(rb"(?s)HTTP/1.1 200.*content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))):
            sys.exit("A request was refused.")
        await reader.readexactly(int(length[1]))
        seconds.append(time.perf_counter() - start)
    writer.close()
    return seconds


async def crowd(port: int, waiting: Iterator[Any]) -> None:
    await asyncio.gather(*(client(port, waiting) for _ in range(CLIENTS)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default=READY)
    parser.add_argument("--requests", type=int, default=10_000)
    args = parser.parse_args()
    analyze, count = zp_hf.pipeline(args.model), args.requests // ROUNDS
    analyze(chats(100, 0))
    with running_server(args.model) as (port, pid):
        alone = statistics.median(asyncio.run(client(port, iter(chats(200, 0)))))
        print(f"One short chat, warm: {1000 * alone:.1f} ms")
        for number in range(ROUNDS):
            texts, start = chats(count, number * count), time.perf_counter()
            for document in analyze(iter(texts)):
                as_json(answer(Asked(), document))
            middle = time.perf_counter()
            asyncio.run(crowd(port, iter(texts)))
            own, served = count / (middle - start), count / (time.perf_counter() - middle)
            memory = psutil.Process(pid).memory_info().rss / 1e6
            print(
                f"After {(number + 1) * count:,} requests: {served:.0f} a second, which is {served / own:.0%} of "
                f"the pipeline's {own:.0f}. The server holds {memory:.0f} MB."
            )


if __name__ == "__main__":
    main()
