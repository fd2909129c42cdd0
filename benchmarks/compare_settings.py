"""Train the analyser with some settings and score it on validation only. Nothing is saved, and test is never scored.

python benchmarks/compare_settings.py [CONFIG.yaml] [--preset NAME] [--flags]
"""

import json
import resource
import sys
import tempfile

from transformers import set_seed

import zp_hf
from zp_hf.models.loading import load_for_training
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES


def main() -> None:
    recipe = RECIPES["analyzer"]
    with tempfile.TemporaryDirectory() as folder:
        fixed = ["--output_dir", folder, "--eval_strategy", "no", "--save_strategy", "no"]
        settings, data_args, args = parse_settings(recipe, [*sys.argv[1:], *fixed])
        data = recipe.load(settings, data_args)
        set_seed(args.seed)
        options = settings.options() | data.model_settings
        model, tokenizer = load_for_training(settings.model_name_or_path, architecture=recipe.architecture, **options)
        trainer = zp_hf.ZeroPronounTrainer(
            model, args, processing_class=tokenizer, train_dataset=data.train, eval_dataset=data.validation
        )
        minutes = trainer.train().metrics["train_runtime"] / 60
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    f1 = {name: round(100 * value, 1) for name, value in trainer.scores["eval"].items() if name.endswith("_f1")}
    print(json.dumps(f1 | {"minutes": round(minutes, 1), "peak_gb": round(peak_gb, 1)}))


if __name__ == "__main__":
    main()
