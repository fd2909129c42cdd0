"""Sentences analysed per second on the CPU, from raw text, beside a stock QA model and GiNZA. Then latency.

    python benchmarks/inference_speed.py MODEL EXPORT [--passages N]

The stock model has the analyser's encoder, is given the predicates, and does identification alone, sorted by length in
bf16. Its weights are random, which does not change its speed. GiNZA is timed if `ja_ginza` is installed.
"""

import argparse
import importlib.util
import random
import statistics
import time
from collections.abc import Callable

import torch
from transformers import AutoModelForQuestionAnswering

import zp_hf
from zp_hf.corpora.rows import Row, to_rows
from zp_hf.evaluation.tables import format_table
from zp_hf.inference.pipeline import ZeroPronounPipeline
from zp_hf.training.hardware import has_fast_bf16

SHORT = "すぐに駅で姉を見つけた。"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def stock(analyze: ZeroPronounPipeline, rows: list[Row]) -> Callable[[], object]:
    model = AutoModelForQuestionAnswering.from_config(analyze.model.config.encoder_config).eval()
    model.to(torch.bfloat16 if has_fast_bf16(cpu=True) else torch.float32)

    @torch.inference_mode()
    def run() -> None:
        questions, contexts = ([row[column] for row in rows] for column in ("question", "context"))
        encoded = analyze.tokenizer(questions, contexts, truncation="only_second", max_length=384)["input_ids"]
        encoded.sort(key=len)
        for start in range(0, len(encoded), 32):
            output = model(**analyze.tokenizer.pad({"input_ids": encoded[start : start + 32]}, return_tensors="pt"))
            output.start_logits.argmax(dim=1), output.end_logits.argmax(dim=1)

    return run


def ginza(sentences: list[str]) -> Callable[[], object]:
    import spacy

    parse = spacy.load("ja_ginza")
    list(parse.pipe(sentences[:20]))
    return lambda: list(parse.pipe(sentences))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("export")
    parser.add_argument("--passages", type=int, default=24)
    args = parser.parse_args()
    passages = random.Random(0).sample(zp_hf.load_documents("test"), args.passages)
    by_passage = [[passage.text_of(sentence) for sentence in passage.sentences] for passage in passages]
    texts, sentences = ["\n".join(lines) for lines in by_passage], [line for lines in by_passage for line in lines]
    trained, exported = zp_hf.pipeline(args.model, "cpu"), zp_hf.pipeline(args.export)
    systems = {
        "stock QA model": stock(trained, list(to_rows(passages))),
        "analyser, trained model": lambda: trained(texts),
        "analyser, int8 export": lambda: exported(texts),
        "analyser, int8 export, a sentence to a document": lambda: exported(sentences),
    }
    if importlib.util.find_spec("ja_ginza"):
        systems["GiNZA"] = ginza(sentences)
    latencies = {
        name: statistics.median(seconds(lambda analyze=analyze: analyze(SHORT)) for _ in range(30))  # type: ignore[misc]
        for name, analyze in (("trained model", trained), ("int8 export", exported))
    }
    exported([document.text for document in zp_hf.load_documents("validation")[:4]])  # its memory grows at first
    speeds = {name: len(sentences) / seconds(work) for name, work in systems.items()}
    rows = [[name, f"{speed:.0f}", f"{speed / speeds['stock QA model']:.1f}"] for name, speed in speeds.items()]
    print(f"{len(sentences):,} sentences\n\n{format_table(['', 'sentences/s', 'ratio'], rows)}\n")
    for name, latency in latencies.items():
        print(f"One short sentence, warm, {name}: {1000 * latency:.0f} ms")


if __name__ == "__main__":
    main()
