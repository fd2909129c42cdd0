import json
import os
import shutil
import subprocess
import sys

import onnx
import pytest
from helpers import CHECKOUT, facts

import zp_hf
from zp_hf.cli import main
from zp_hf.models.loading import load_for_training

pytestmark = pytest.mark.slow

TEXTS = ["あ", "顔を洗って、服を着替えました。\nもう読みました。</s>", "姉がパンを買った。すぐ食べた。" * 20]


def assert_same_answers(trained, folder, predicates=None):
    documents = [zp_hf.pipeline(model, device="cpu")(TEXTS, predicates) for model in (trained, folder)]
    assert list(map(facts, documents[0])) == list(map(facts, documents[1]))


def test_without_quantizing_an_analyser_gives_the_same_answers(trained_analyzer, tmp_path):
    main(["export", str(trained_analyzer), str(tmp_path), "--fp32"])
    assert_same_answers(trained_analyzer, tmp_path)


def test_so_does_a_qa_model_too_large_for_one_file_when_linked_as_the_hub_s_cache_is(trained, tmp_path, monkeypatch):
    monkeypatch.setattr("torch.onnx._internal.exporter._onnx_program._LARGE_MODEL_THRESHOLD", 0)
    blobs, snapshot = tmp_path / "blobs", tmp_path / "snapshot"
    main(["export", str(trained), str(blobs), "--fp32"])
    snapshot.mkdir()
    for number, path in enumerate(list(blobs.iterdir())):
        (snapshot / path.name).symlink_to(path.rename(blobs / str(number)))
    assert (snapshot / "read.onnx.data").exists()
    assert_same_answers(trained, snapshot, [[(0, 1)], [(2, 4), (18, 20)], [(11, 13)]])


@pytest.mark.parametrize("kind", ["tohoku", "modernbert", "kyoto"])
def test_other_encoders_and_tokenizers_export_too(encoder, kind, tmp_path):
    for part in load_for_training(encoder(kind), architecture=zp_hf.ZeroPronounAnalyzer):
        part.save_pretrained(tmp_path / "model")
    main(["export", str(tmp_path / "model"), str(tmp_path / "export"), "--fp32"])
    scores = [
        [z.score for d in zp_hf.pipeline(tmp_path / name)(TEXTS, [[(0, 1)]] * 3) for z in d.predicates[0].zero_pronouns]
        for name in ("model", "export")
    ]
    assert scores[1] == pytest.approx(scores[0], abs=1e-4) != []


def test_int8_keeps_the_scores(trained_analyzer, exported_analyzer, capsys):
    def scores(model):
        main(["evaluate", str(model), "--source", "@sample", "--split", "train", "--json"])
        return json.loads(capsys.readouterr().out)

    assert scores(exported_analyzer) == pytest.approx(scores(trained_analyzer), abs=0.03)


def test_the_command_runs_an_export_without_torch(exported_analyzer):
    code = (
        f"import sys, zp_hf.cli; zp_hf.cli.main(['analyze', {str(exported_analyzer)!r}]); print('torch' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], input="食べた。".encode("cp932"), capture_output=True, check=True
    )
    document, has_torch = done.stdout.splitlines()
    assert (json.loads(document)["text"], has_torch) == ("食べた。", b"False")


def test_an_export_is_int8_and_names_no_local_path(exported_analyzer):
    assert b"MatMulInteger" in (exported_analyzer / "read.onnx").read_bytes()
    assert sorted(path.name for path in exported_analyzer.rglob("*.onnx*")) == ["answer.onnx", "read.onnx"]
    for path in exported_analyzer.iterdir():
        assert not any(os.fsencode(place) in path.read_bytes() for place in (CHECKOUT, exported_analyzer.parents[1]))


def test_an_export_overwrites_nothing(trained_analyzer, exported_analyzer):
    with pytest.raises(SystemExit, match="already exists"):
        main(["export", str(trained_analyzer), str(exported_analyzer)])


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("export.json", lambda data: data.replace(b'"version": 2', b'"version": 3'), "newer zp_hf"),
        ("read.onnx", lambda data: data[:1000], "cannot load this export"),
    ],
)
def test_a_newer_or_damaged_export_is_explained(exported_analyzer, tmp_path, name, damage, message):
    folder = shutil.copytree(exported_analyzer, tmp_path / "copy")
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(zp_hf.ZpError, match=message):
        zp_hf.pipeline(folder)


def test_an_int8_answer_and_its_scores_do_not_depend_on_its_batch_mates(exported_analyzer, sample):
    analyze, texts = zp_hf.pipeline(exported_analyzer), sorted(set(sample["train"]["context"]))
    together, alone = analyze(texts), list(map(analyze, texts))
    assert list(map(facts, together)) == list(map(facts, alone))
    scores = ([z.score for d in own for p in d.predicates for z in p.zero_pronouns] for own in (together, alone))
    assert next(scores) == pytest.approx(next(scores), abs=2e-3)


def test_the_exact_products_that_an_older_export_needs_give_the_same_answers(exported_analyzer, monkeypatch, tmp_path):
    folder = shutil.copytree(exported_analyzer, tmp_path / "copy")
    manifest = json.loads((folder / "export.json").read_bytes())
    assert manifest.pop("may_overflow") is False
    (folder / "export.json").write_text(json.dumps(manifest))
    asked = []
    monkeypatch.setattr("zp_hf.inference.onnx_runtime._saturates", lambda: not asked.append(1))
    expected = list(map(facts, zp_hf.pipeline(exported_analyzer)(TEXTS)))
    assert not asked
    assert list(map(facts, zp_hf.pipeline(folder)(TEXTS))) == expected and asked


def test_no_pair_of_int8_products_passes_16_bits(exported_analyzer):
    graph = onnx.load(exported_analyzer / "read.onnx").graph
    weights = {node.input[1] for node in graph.node if node.op_type == "MatMulIntegerToFloat"}
    largest = max(
        abs(onnx.numpy_helper.to_array(own).astype(int)).max() for own in graph.initializer if own.name in weights
    )
    assert 2**14 < 2 * 255 * largest < 2**15


def test_an_export_runs_in_python_without_torch_or_transformers(exported_analyzer):
    code = f"import sys, zp_hf; zp_hf.pipeline({str(exported_analyzer)!r})('食べた。');"
    code += "print(sys.modules.keys() & {'torch', 'transformers'})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
