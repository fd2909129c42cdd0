import pytest

from zp_hf import ZpError
from zp_hf.training import parsing
from zp_hf.training.recipes import RECIPES


def parse_settings(flags, recipe="zp"):
    return parsing.parse_settings(RECIPES[recipe], flags)


@pytest.mark.parametrize(("recipe", "preset"), [(name, preset) for name in RECIPES for preset in RECIPES[name].presets])
def test_each_preset_saves_to_a_folder_of_its_own(recipe, preset):
    assert (recipe if preset == "default" else preset) in parse_settings(["--preset", preset], recipe)[2].output_dir


@pytest.mark.parametrize(
    ("flags", "kept", "frozen"),
    [
        ("", 4, 3),
        ("--model_name_or_path mine", 0, 0),
        ("--model-name-or-path=mine --encoder_layers 2", 2, 0),
        ("--encoder_layers 2", 2, 0),
        ("--encoder_layers 2 --frozen_layers 1", 2, 1),
        ("--frozen_layers 1", 4, 1),
        ("--output_dir encoder_layers", 4, 3),
    ],
)
def test_a_preset_s_layers_apply_only_to_its_own_encoder(tmp_path, monkeypatch, flags, kept, frozen):
    (tmp_path / "cut.yaml").write_text("encoder_layers: 4\nfrozen_layers: 3")
    monkeypatch.setattr(type(RECIPES["analyzer"]), "presets", {"fast": tmp_path / "cut.yaml"})
    model = parse_settings(flags.split(), "analyzer")[0]
    assert (model.encoder_layers, model.frozen_layers) == (kept, frozen)


def test_the_paper_preset_has_the_settings_of_section_4_2():
    model, data, args = parse_settings(["--preset", "paper"])
    assert (model.mark_predicate, model.dropout, data.dataset_config) == (False, 0.1, "paper")
    assert (args.per_device_train_batch_size, args.learning_rate, args.num_train_epochs) == (16, 3e-5, 4)
    assert not args.tune_null_threshold and not args.head_learning_rate


def test_flags_override_the_file_which_overrides_the_preset(tmp_path):
    path = tmp_path / "run.yaml"
    text = "# 設定\npreset: paper\nlearning_rate: 1e-5\nalpha: 1\neval_strategy: no\nsave_steps: 100\n"
    path.write_text(text, encoding="cp932", newline="\r\n")
    model, _, args = parse_settings([str(path), "--alpha", "0.2", "--mark_predicate"])
    assert (model.alpha, model.mark_predicate, model.dropout) == (0.2, True, 0.1)
    assert (args.learning_rate, args.eval_strategy, args.save_steps) == (1e-5, "no", 100)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], ("steps", "steps", 0.25, 0.25, True)),
        (["--save_steps", "100"], ("steps", "steps", 100, 100, True)),
        (["--eval_strategy", "epoch"], ("epoch", "epoch", 0.25, 0.25, True)),
        (["--eval_strategy", "no"], ("no", "steps", 0.25, 0.25, False)),
    ],
)
def test_saving_and_evaluating_keep_in_step(flags, expected):
    args = parse_settings(flags)[2]
    assert (
        args.eval_strategy,
        args.save_strategy,
        args.eval_steps,
        args.save_steps,
        args.load_best_model_at_end,
    ) == expected


@pytest.mark.parametrize("fast", [True, False])
def test_bf16_follows_the_hardware_unless_given(monkeypatch, fast):
    monkeypatch.setattr("zp_hf.training.training_arguments.has_fast_bf16", lambda cpu: fast)
    assert [parse_settings(["--use_cpu", *flags])[2].bf16 for flags in ([], ["--bf16"], ["--bf16", "no"])] == [
        fast,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("", ["--learning_rat", "1"], "no flag --learning_rat. Did you mean learning_rate"),
        ("alhpa: 1", [], "run.yaml, line 1: there is no setting 'alhpa'. Did you mean alpha"),
        ("source: a\nsource: b", [], "line 2: source is set twice"),
        ("alpha: much", [], "--alpha: invalid float value"),
        ("alpha: [1", [], "run.yaml: this is not valid YAML"),
        ("- alpha", [], "run.yaml: this holds no settings"),
    ],
)
def test_mistakes_are_named(tmp_path, text, flags, message):
    (tmp_path / "run.yaml").write_text(text)
    with pytest.raises(ZpError, match=message):
        parse_settings([str(tmp_path / "run.yaml"), *flags])


def test_help_lists_our_flags_and_those_of_transformers(capsys):
    with pytest.raises(SystemExit):
        parse_settings(["--help"])
    assert {"--alpha", "--push_to_hub"} <= set(capsys.readouterr().out.replace(",", " ").split())


def test_repeated_sources_add_up_and_replace_those_of_the_file(tmp_path):
    (path := tmp_path / "run.yaml").write_text("source: [x, y]")
    flags = [str(path), "--source", "a", "--seed", "1", "--source=b", "--source", "c", "a"]
    assert parse_settings(flags, "analyzer")[1].source == ["a", "b", "c", "a"]


def test_a_value_in_yaml_is_read_as_it_is_written(tmp_path):
    (path := tmp_path / "run.yaml").write_text(
        "output_dir: 0104\nsource: 1.10\nlr_scheduler_kwargs: {min_lr: 0.5}\nrun_name:"
    )
    _, data, args = parse_settings([str(path)])
    assert (args.output_dir, data.source, args.lr_scheduler_kwargs) == ("0104", "1.10", {"min_lr": 0.5})


def test_the_kyoto_preset_keeps_its_words_for_a_local_copy():
    flags = ["--preset", "kyoto-deberta", "--model_name_or_path", "encoder"]
    assert parse_settings(flags, "analyzer")[0].word_segmenter == "juman"
