"""Train the analyser with some settings and score it on validation only. Nothing is saved, and test is never read.

python benchmarks/compare_settings.py [CONFIG.yaml] [--preset NAME] [--flags]
"""

import json
import resource
import sys
import tempfile

from transformers import set_seed

import zp_hf
from zp_hf.inference.scoring import score_from_raw_text
from zp_hf.models.loading import load_for_training
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        fixed = ["--output_dir", folder, "--eval_strategy", "no", "--save_strategy", "no"]
        settings, data, args = parse_settings(RECIPES["analyzer"], [*sys.argv[1:], *fixed])
        train, validation = (zp_hf.load_documents(s, data.dataset_config, data.source) for s in ("train", "validation"))
        set_seed(args.seed)
        model, tokenizer = load_for_training(
            settings.model_name_or_path, architecture=zp_hf.ZeroPronounAnalyzer, **settings.options()
        )
        trainer = zp_hf.ZeroPronounTrainer(
            model, args, processing_class=tokenizer, train_dataset=train, eval_dataset=validation
        )
        minutes = trainer.train().metrics["train_runtime"] / 60
    scores = trainer.scores["eval"] | score_from_raw_text(model, tokenizer, validation)
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    f1 = {name: round(100 * value, 1) for name, value in scores.items() if name.endswith("_f1")}
    print(json.dumps(f1 | {"minutes": round(minutes, 1), "peak_gb": round(peak_gb, 1)}))


if __name__ == "__main__":
    main()
