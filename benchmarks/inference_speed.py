"""Sentences analysed per second, from raw text, beside a stock QA model and GiNZA. Then latency.

    python benchmarks/inference_speed.py MODEL [EXPORT] [--passages N] [--device cuda]

The stock model has the analyser's encoder and device, is given the predicates, and does identification alone, sorted
by length in bf16. Its weights are random, which does not change its speed. GiNZA is timed if `ja_ginza` is installed.
"""

import argparse
import importlib.util
import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from transformers import AutoModelForQuestionAnswering

import zp_hf
from zp_hf.corpora.rows import Row, to_rows
from zp_hf.evaluation.tables import format_table
from zp_hf.inference.pipeline import TextPipeline
from zp_hf.models.settings import AnalyzerSettings
from zp_hf.training.hardware import has_fast_bf16

SHORT = "すぐに駅で姉を見つけた。"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def stock(analyze: Any, rows: list[Row]) -> Callable[[], object]:
    model = AutoModelForQuestionAnswering.from_config(analyze.model.config.encoder_config).eval()
    cpu = analyze.device.type == "cpu"
    model.to(analyze.device, torch.bfloat16 if has_fast_bf16(cpu) else torch.float32)
    size = 32 if cpu else 256

    @torch.inference_mode()
    def run() -> None:
        questions, contexts = ([row[column] for row in rows] for column in ("question", "context"))
        encoded = analyze.tokenizer(questions, contexts, truncation="only_second", max_length=384)["input_ids"]
        encoded.sort(key=len)
        for start in range(0, len(encoded), size):
            batch = analyze.tokenizer.pad({"input_ids": encoded[start : start + size]}, return_tensors="pt")
            output = model(**batch.to(analyze.device))
            output.start_logits.argmax(dim=1).tolist(), output.end_logits.argmax(dim=1).tolist()

    return run


def without_nouns(model: str, device: str) -> TextPipeline:
    """Leave out the heads for nouns, and the sentences that are carried from far back."""
    analyze: Any = zp_hf.pipeline(model, device)
    analyze.model.config.update({"heads": AnalyzerSettings().heads, "reach": 0})
    return TextPipeline(analyze.model.annotator(analyze.tokenizer))


def ginza(sentences: list[str]) -> Callable[[], object]:
    import spacy

    parse = spacy.load("ja_ginza")
    list(parse.pipe(sentences[:20]))
    return lambda: list(parse.pipe(sentences))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("export", nargs="?")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--passages", type=int, default=24)
    args = parser.parse_args()
    passages = random.Random(0).sample(zp_hf.load_documents("test"), args.passages)
    by_passage = [[passage.text_of(sentence) for sentence in passage.sentences] for passage in passages]
    texts, sentences = ["\n".join(lines) for lines in by_passage], [line for lines in by_passage for line in lines]
    analysers = {"trained model": zp_hf.pipeline(args.model, args.device)}
    if args.export:
        analysers["int8 export"] = zp_hf.pipeline(args.export)
    systems = {"stock QA model": stock(analysers["trained model"], list(to_rows(passages)))}
    if args.device != "cpu":  # the first run loads its kernels
        systems["stock QA model"]()
    latencies, warm_up = {}, [document.text for document in zp_hf.load_documents("validation")[:4]]
    for name, analyze in analysers.items():
        latencies[name] = statistics.median(seconds(partial(analyze, SHORT)) for _ in range(30))
        analyze(warm_up)  # its memory grows at first
        systems[f"analyser, {name}"] = partial(analyze, texts)
        systems[f"analyser, {name}, a sentence to a document"] = partial(analyze, sentences)
    systems["analyser, trained model, without nouns and entities"] = partial(
        without_nouns(args.model, args.device), texts
    )
    if importlib.util.find_spec("ja_ginza"):
        systems["GiNZA"] = ginza(sentences)
    speeds = {name: len(sentences) / seconds(work) for name, work in systems.items()}
    rows = [[name, f"{speed:.0f}", f"{speed / speeds['stock QA model']:.1f}"] for name, speed in speeds.items()]
    print(f"{len(sentences):,} sentences\n\n{format_table(['', 'sentences/s', 'ratio'], rows)}\n")
    for name, latency in latencies.items():
        print(f"One short sentence, warm, {name}: {1000 * latency:.0f} ms")


if __name__ == "__main__":
    main()
