"""Choose restoration's default threshold: the lowest at which it is precise enough on validation, from raw text.

python benchmarks/restoration_threshold.py MODEL
"""

import sys

import zp_hf
from zp_hf.evaluation.restoration import score_restoration
from zp_hf.evaluation.tables import format_table


def main() -> None:
    analyze = zp_hf.pipeline(sys.argv[1])
    gold = [d for name in ("@kwdlc", "@wikipedia") for d in zp_hf.load_documents("validation", data_dir=name)]
    predicted = analyze([document.text for document in gold])
    rows = [
        [
            f"{threshold:.2f}",
            *(f"{100 * value:.1f}" for value in score_restoration(gold, predicted, threshold).values()),
        ]
        for threshold in (0.0, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.92, 0.94, 0.96, 0.98)
    ]
    print(format_table(["threshold", "precision", "recall", "F1"], rows))


if __name__ == "__main__":
    main()
