"""Let requests that arrive together share a model's batches."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from zp_hf.document import Document
from zp_hf.inference.asking import Request
from zp_hf.inference.texts import analyze_together
from zp_hf.models.annotator import Annotator
from zp_hf.web.guard import RefusalError

_WAITING_REQUESTS, _WAITING_TEXTS = 256, 4
_GROUP = 8192  # characters, which take a fraction of a second


class _Job(NamedTuple):
    request: Request
    size: int
    finish: Callable[[Document], Any]
    result: asyncio.Future[Any]


class Batcher:
    """A group is all that came while the one before ran, so a lone request waits for nothing.

    Two groups of an export run at once, so that one's Python overlaps the other's graphs. As much may wait as
    a few of the `longest` texts.
    """

    def __init__(self, annotator: Annotator, longest: int) -> None:
        self._annotator, self._room = annotator, _WAITING_TEXTS * max(longest, _GROUP)
        self._at_once = min(2, annotator.runtime.workers)
        self._waiting, self._threads = deque[_Job](), ThreadPoolExecutor(self._at_once)
        self._workers: list[asyncio.Task[None]] = []

    async def __call__(self, document: Document, markup: str, finish: Callable[[Document], Any]) -> Any:
        """Give what `finish` makes of the analysis. It runs beside the event loop too."""
        if len(self._waiting) >= _WAITING_REQUESTS or len(document.text) > self._room:
            raise RefusalError(503, "too many texts are waiting. Send this one again in a moment.")
        job = _Job(Request(document, markup=markup), len(document.text), finish, asyncio.Future())
        self._waiting.append(job)
        self._room -= job.size
        self._workers = [own for own in self._workers if not own.done()]
        if len(self._workers) < self._at_once:
            self._workers.append(asyncio.create_task(self._work()))
        if isinstance(result := await job.result, Exception):
            raise result
        return result

    async def _work(self) -> None:
        while self._waiting:
            size = (group := [self._waiting.popleft()])[0].size
            while self._waiting and size + self._waiting[0].size <= _GROUP:
                group.append(self._waiting.popleft())
                size += group[-1].size
            results = await asyncio.get_running_loop().run_in_executor(self._threads, self._run, group)
            self._room += size
            for job, result in zip(group, results, strict=True):
                if not job.result.cancelled():
                    job.result.set_result(result)

    def _run(self, group: list[_Job]) -> list[Any]:
        """A group that fails is halved, so that a bad text fails alone."""
        try:
            documents = analyze_together(self._annotator, [job.request for job in group])
            return [job.finish(document) for job, document in zip(group, documents, strict=True)]
        except Exception as error:
            middle = len(group) // 2
            return self._run(group[:middle]) + self._run(group[middle:]) if middle else [error]
