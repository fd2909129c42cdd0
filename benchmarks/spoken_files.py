"""What Keyaki's spoken files add on J-CRe3: train a small analyser without and with them, and score validation.

python benchmarks/spoken_files.py [SEED]
"""

import sys
import tempfile

from transformers import set_seed

import zp_hf
from zp_hf.models.loading import load_for_training

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def main() -> None:
    dialogues, validation = (zp_hf.load_documents(split, data_dir="@jcre3") for split in ("train", "validation"))
    spoken = [document for document in zp_hf.load_documents("train") if document.id.startswith("spoken")]
    for name, train in {"J-CRe3 alone": dialogues, "with the spoken files": dialogues + spoken}.items():
        set_seed(seed := int(sys.argv[1]) if sys.argv[1:] else 42)
        model, tokenizer = load_for_training(ENCODER, (), zp_hf.ZeroPronounAnalyzer, dropout=0.0, encoder_layers=4)
        with tempfile.TemporaryDirectory() as folder:
            schedule = {"num_train_epochs": 5, "per_device_train_batch_size": 2, "learning_rate": 3e-4, "seed": seed}
            unsaved = {"eval_strategy": "no", "save_strategy": "no", "load_best_model_at_end": False}
            args = zp_hf.ZeroPronounTrainingArguments(folder, **(schedule | unsaved))  # type: ignore[arg-type]
            trainer = zp_hf.ZeroPronounTrainer(model, args, processing_class=tokenizer, train_dataset=train)
            trainer.train()
            print(f"{name}: omitted F1 {100 * trainer.evaluate(validation)['eval_omitted_f1']:.1f}")


if __name__ == "__main__":
    main()
