"""Sentences analysed per second, from raw text, beside a stock QA model and GiNZA. Then latency and memory.

    python benchmarks/inference_speed.py [MODEL…] [--stock ENCODER] [--passages N] [--device cuda]

The stock model is given the predicates, and does identification alone, sorted by length and in bf16 where the device
has it. Its weights are random, which does not change its speed. GiNZA is timed if `ja_ginza` is installed. The systems
take turns, and each one's best of three runs counts.
"""

import argparse
import importlib.util
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import torch
from transformers import AutoConfig, AutoModelForQuestionAnswering, AutoTokenizer

import zp_hf
from zp_hf.corpora.rows import Row, to_rows
from zp_hf.evaluation.tables import format_table
from zp_hf.ready import READY
from zp_hf.training.arguments import ModelArguments
from zp_hf.training.hardware import has_fast_bf16

SHORT = "すぐに駅で姉を見つけた。"
COMMAND = "from zp_hf.cli import main; main(); import psutil; print(psutil.Process().memory_info().rss)"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def stock(encoder: str, device: str, rows: list[Row]) -> Callable[[], object]:
    model = AutoModelForQuestionAnswering.from_config(AutoConfig.from_pretrained(encoder)).eval()
    model.to(device, torch.bfloat16 if has_fast_bf16(device == "cpu") else torch.float32)
    tokenizer, size = AutoTokenizer.from_pretrained(encoder), 32 if device == "cpu" else 256

    @torch.inference_mode()
    def run() -> None:
        questions, contexts = ([row[column] for row in rows] for column in ("question", "context"))
        encoded = sorted(tokenizer(questions, contexts, truncation="only_second", max_length=384)["input_ids"], key=len)
        for start in range(0, len(encoded), size):
            output = model(
                **tokenizer.pad({"input_ids": encoded[start : start + size]}, return_tensors="pt").to(device)
            )
            output.start_logits.argmax(dim=1).tolist(), output.end_logits.argmax(dim=1).tolist()

    return run


def ginza(sentences: list[str]) -> Callable[[], object]:
    import spacy

    parse = spacy.load("ja_ginza")
    return lambda: list(parse.pipe(sentences))


def whole_command(model: str, device: str, text: str) -> tuple[float, float]:
    """Give the seconds of `zp-hf analyze` from start to end, and the megabytes that it then holds."""
    start, words = time.perf_counter(), [sys.executable, "-c", COMMAND, "analyze", model, "--device", device]
    output = subprocess.run(words, input=text.encode(), capture_output=True, check=True).stdout
    return time.perf_counter() - start, int(output.splitlines()[-1]) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=[READY])
    parser.add_argument("--stock", default=ModelArguments.model_name_or_path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--passages", type=int, default=24)
    args = parser.parse_args()
    passages = random.Random(0).sample(zp_hf.load_documents("test"), args.passages)
    by_passage = [[passage.text_of(sentence) for sentence in passage.sentences] for passage in passages]
    texts, sentences = ["\n".join(lines) for lines in by_passage], [line for lines in by_passage for line in lines]
    analysers = {model: zp_hf.pipeline(model, args.device) for model in args.models}
    systems = {"stock QA model": stock(args.stock, args.device, list(to_rows(passages)))}
    for model, analyze in analysers.items():
        systems |= {model: partial(analyze, texts), f"{model}, a sentence to a document": partial(analyze, sentences)}
    if importlib.util.find_spec("ja_ginza"):
        systems["GiNZA"] = ginza(sentences)
    runs = [[seconds(work) for work in systems.values()] for _ in range(3)]
    speeds = [len(sentences) / min(own) for own in zip(*runs, strict=True)]
    rows = [[name, f"{speed:.0f}", f"{speed / speeds[0]:.1f}"] for name, speed in zip(systems, speeds, strict=True)]
    print(f"{len(sentences):,} sentences\n\n{format_table(['', 'sentences/s', 'ratio'], rows)}\n")
    for model, analyze in analysers.items():
        warm = statistics.median(seconds(partial(analyze, SHORT)) for _ in range(100))
        first = min(whole_command(model, args.device, SHORT)[0] for _ in range(3))
        memory = whole_command(model, args.device, "\n".join(texts))[1]
        print(f"{model}: one short sentence takes {1000 * warm:.1f} ms warm, and {first:.2f} s as a whole command.")
        print(f"{model}: after all the passages, the command holds {memory:.0f} MB.")


if __name__ == "__main__":
    main()
