import json

import pytest
import torch
from helpers import DIALECTS, FAST_FLAGS
from huggingface_hub import ModelCard
from safetensors.torch import load_file
from transformers import AutoModel, AutoTokenizer

from zp_hf import ZeroPronounTrainer, load_documents
from zp_hf.models.loading import load_trained
from zp_hf.training.run import main


@pytest.fixture(params=["zp", "analyzer"])
def recipe(request):
    return request.param


@pytest.fixture
def run(recipe, encoder, tmp_path):
    def start(*flags, folder="run"):
        main(
            recipe,
            [
                *FAST_FLAGS,
                "--model_name_or_path",
                encoder(),
                "--output_dir",
                str(tmp_path / folder),
                "--max_steps",
                "12",
                *flags,
            ],
        )
        return tmp_path / folder

    return start


def test_a_trial_prints_held_out_scores_and_says_that_it_is_one(run, capsys):
    folder = run()
    printed = capsys.readouterr().out
    f1 = json.loads((folder / "results.json").read_text())["test"]["identification_f1"]
    assert "held-out" in printed and f"{100 * f1:.1f} |" in printed and "TRIAL RUN" in printed


def test_a_broken_run_resumes_from_its_last_whole_checkpoint(run, monkeypatch, capsys):
    expected = load_file(run(folder="unbroken") / "model.safetensors")
    save_rng_state = ZeroPronounTrainer._save_rng_state

    def fill_the_disk(trainer, folder):
        if trainer.state.global_step == 9:
            raise OSError("No space left on device")
        save_rng_state(trainer, folder)

    with monkeypatch.context() as patch:
        patch.setattr(ZeroPronounTrainer, "_save_rng_state", fill_the_disk)
        with pytest.raises(SystemExit, match="there is no room"):
            run()
    with pytest.raises(SystemExit, match="unfinished run with another alpha"):
        run("--alpha", "1")
    torch.testing.assert_close(load_file(run() / "model.safetensors"), expected, atol=0, rtol=0)
    assert "checkpoint-6" in capsys.readouterr().err


def test_no_model_and_no_other_file_is_overwritten(run, trained, tmp_path):
    with pytest.raises(SystemExit, match="already holds a trained model"):
        run(folder=trained)
    with pytest.raises(SystemExit, match="already holds a trained model"):
        run("--resume_from_checkpoint", str(next(trained.glob("checkpoint-*"))), folder=trained)
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(SystemExit, match="holds other files"):
        run(folder=".")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--alpha", "2"], "alpha is 2.0"),
        (["--source", str(DIALECTS)], "too small"),
        (["--max_train_samples", "0"], "leaves no rows"),
        (["--resume_from_checkpoint", "nowhere"], "nowhere is no whole checkpoint"),
    ],
)
def test_bad_settings_get_one_line(run, flags, message):
    with pytest.raises(SystemExit, match=f"^error: [^\n]*{message}[^\n]*$"):
        run(*flags)


def test_what_was_pushed_loads_and_predicts_the_same(run, hub, tmp_path):
    folder = run("--push_to_hub", "--hub_model_id", "me/zp", "--hub_token", "hf_secret")
    assert set(hub.files) == {
        "README.md", "config.json", "model.safetensors", "results.json", "tokenizer.json", "tokenizer_config.json"
    }  # fmt: skip
    assert not any(b"hf_secret" in data or bytes(tmp_path.parent) in data for data in hub.files.values())
    pushed = hub.save(tmp_path / "pushed")
    model, tokenizer = AutoModel.from_pretrained(pushed), AutoTokenizer.from_pretrained(pushed)
    test = load_documents("test", "paper", "@sample")
    saved, saved_tokenizer = load_trained(str(folder))
    assert model.annotator(tokenizer)(test, given=True) == saved.annotator(saved_tokenizer)(test, given=True)
    card = ModelCard(hub.files["README.md"].decode())
    f1 = json.loads(hub.files["results.json"])["test"]["identification_f1"]
    assert ("test", "identification F1", round(100 * f1, 1)) in [
        (result.dataset_split, result.metric_name, result.metric_value) for result in card.data.eval_results
    ]
    assert 'zp_hf.pipeline("me/zp")' in card.text and "MIT licence" in card.text


def test_a_failed_push_loses_nothing_and_says_how_to_repeat_it(run, hub, tmp_path):
    hub.refuse_commits = True
    with pytest.raises(SystemExit, match="hf upload me/zp"):
        run("--push_to_hub", "--hub_model_id", "me/zp")
    assert load_trained(str(tmp_path / "run"))[0].config.dataset_config == "paper"


def test_an_unreachable_hub_stops_the_run_before_it_trains(run, hub, tmp_path):
    hub.unreachable = True
    with pytest.raises(SystemExit, match=r"cannot push to me/zp \(no route\)"):
        run("--push_to_hub", "--hub_model_id", "me/zp")
    assert not list(tmp_path.rglob("*.safetensors"))
