"""Seconds for each kind of input, through Python, the command line and HTTP, at a usual size and at ten times that.

    python benchmarks/every_input.py [MODEL] [--sentences N]

The inputs are made of KWDLC's test sentences. Python and HTTP give the Document, the restored text and the events, from
a model that is loaded. The command's time is from its start to its end, with the Document and the restored text.
"""

import argparse
import csv
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import batched
from pathlib import Path
from typing import Any, NamedTuple

import requests
from serving import COMMAND, running_server

import zp_hf
from zp_hf.corpora.corpus import Corpus
from zp_hf.evaluation.tables import format_table
from zp_hf.ready import READY


class Input(NamedTuple):
    """`texts` are the documents of a file with this suffix."""

    suffix: str
    texts: list[Any]
    markup: str = "plain"


def inputs(lines: list[str]) -> dict[str, Input]:
    threes = list(batched(lines, 3, strict=False))
    markdown = (f"## 第{n}節\n\n**{own[0]}**\n\n- {''.join(own[1:])}\n" for n, own in enumerate(threes))
    captions = (
        f"{n + 1}\n{(at := time.strftime('%H:%M:%S', time.gmtime(n)))},000 --> {at},900\n{line}\n"
        for n, line in enumerate(lines)
    )
    turns = [{"role": ("user", "assistant")[n % 2], "content": line} for n, line in enumerate(lines)]
    return {
        "plain text": Input(".txt", ["\n".join(map("".join, threes))]),
        "Markdown": Input(".md", ["\n".join(markdown)], "markdown"),
        "subtitles": Input(".srt", ["\n".join(captions)], "subtitles"),
        "one conversation": Input(".jsonl", [turns]),
        "chats of three turns": Input(".jsonl", list(map(list, batched(turns, 3, strict=False)))),
        "table rows of three sentences": Input(".csv", list(map("".join, threes))),
    }


def saved(own: Input, folder: Path) -> Path:
    with (path := folder / f"input{own.suffix}").open("w", encoding="utf-8", newline="") as file:
        if own.suffix == ".csv":
            csv.writer(file).writerows([text] for text in ["text", *own.texts])
        else:
            file.writelines(json.dumps({"messages": t}) + "\n" if own.suffix == ".jsonl" else t for t in own.texts)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default=READY)
    parser.add_argument("--sentences", type=int, default=200)
    args = parser.parse_args()
    lines = [own.text_of(sentence) for own in Corpus.open("@kwdlc").documents("test") for sentence in own.sentences]
    sizes = [inputs(lines[-args.sentences :]), inputs(lines[: 10 * args.sentences])]
    analyze, session = zp_hf.pipeline(args.model), requests.Session()
    with (
        tempfile.TemporaryDirectory() as folder,
        running_server(args.model, "--max_characters", "1000000") as (port, _),
    ):

        def in_python(own: Input) -> None:
            for document in analyze(own.texts, markup=own.markup):
                document.to_dict(), document.restore(), document.events()

        def as_command(own: Input) -> None:
            words = ["analyze", args.model, str(saved(own, Path(folder))), "--with_restored"]
            subprocess.run([*COMMAND, *words], stdout=subprocess.DEVNULL, check=True)

        def over_http(own: Input) -> None:
            """One client sends each document when it has the answer to the one before."""
            for text in own.texts:
                body = {"text" if isinstance(text, str) else "messages": text, "markup": own.markup}
                session.post(f"http://127.0.0.1:{port}/analyze", json=body).raise_for_status()

        def seconds(way: Callable[[Input], None], own: Input) -> str:
            start = time.perf_counter()
            way(own)
            return f"{time.perf_counter() - start:.1f}"

        ways = {"Python": in_python, "command": as_command, "HTTP": over_http}
        for way in ways.values():
            way(Input(".txt", ["姉がパンを買った。すぐ食べた。"]))
        rows = [
            [name, *(", ".join(seconds(way, size[name]) for size in sizes) for way in ways.values())]
            for name in sizes[0]
        ]
    print(format_table([f"{args.sentences:,} and {10 * args.sentences:,} sentences", *ways], rows))


if __name__ == "__main__":
    main()
