from helpers import knp_text

import zp_hf
from zp_hf.corpora.knp_files import KnpSource
from zp_hf.models.loading import load_for_training


def test_training_stores_thresholds_that_each_document_then_carries(encoder, tmp_path):
    gold = KnpSource("shop", "shop.knp", knp_text("shop")).parse().document()
    model, tokenizer = load_for_training(encoder("modernbert"), architecture=zp_hf.ZeroPronounAnalyzer)
    unsaved = {"eval_strategy": "no", "save_strategy": "no", "load_best_model_at_end": False}
    args = zp_hf.ZeroPronounTrainingArguments(tmp_path, max_steps=60, learning_rate=3e-3, use_cpu=True, **unsaved)
    trainer = zp_hf.ZeroPronounTrainer(
        model, args, processing_class=tokenizer, train_dataset=[gold], eval_dataset=[gold] * 100
    )
    trainer.evaluate()
    assert model.config.thresholds == {}
    trainer.train()
    trainer.save_model()
    document = zp_hf.pipeline(tmp_path)("すぐ食べた。", predicates=[(2, 4)])
    assert document.thresholds == model.config.thresholds["prose"] != {}
