"""Score a trained or exported analyser on Keyaki's validation split, with the neighbouring sentences and without.

python benchmarks/without_context.py MODEL
"""

import argparse

import zp_hf
from zp_hf.corpora.corpus import Corpus
from zp_hf.evaluation.corpora import Benchmark
from zp_hf.evaluation.report import compare, format_comparison, outcomes_of
from zp_hf.inference.pipeline import ZeroPronounPipeline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    analyze = zp_hf.pipeline(parser.parse_args().model)
    benchmark, outcomes = Benchmark(Corpus.open("@keyaki"), "validation"), []
    for length in (analyze.model.config.context_length, 0):
        analyze.model.config.context_length = length
        annotator = ZeroPronounPipeline(analyze.model, analyze.tokenizer).annotator
        outcomes.append(outcomes_of(benchmark.gold, benchmark.with_given_predicates(annotator).answers))
    print(f"First with the neighbouring sentences, second without.\n\n{format_comparison(compare(*outcomes))}")


if __name__ == "__main__":
    main()
