import json
import os
import pickle
import shutil
import socket
import subprocess
import sys

import datasets
import pytest
import spacy
from helpers import facts
from spacy.tokens import Doc

import zp_hf

TEXTS = ["姉がパンを買った。  すぐ食べた。", "", "顔を洗って、服を着替えました。", "もう読みました。", "走った。"]
SCRIPT = """
import sys, datasets, zp_hf
result = zp_hf.annotate_dataset(datasets.load_from_disk("texts"), sys.argv[1], "annotated")
assert list(result["number"]) == list(range(5))
"""


def test_the_spacy_component_adds_the_document_and_survives_saving(trained_analyzer):
    nlp = spacy.blank("ja")
    nlp.add_pipe("zp_hf", config={"model": str(trained_analyzer)})
    for doc, expected in zip(nlp.pipe(TEXTS), zp_hf.pipeline(trained_analyzer)(TEXTS), strict=True):
        again = Doc(nlp.vocab).from_bytes(doc.to_bytes())
        assert facts(again._.zp_hf) == facts(nlp(doc.text)._.zp_hf) == facts(expected)
        assert all(p.text in span.text for p, span in zip(expected.predicates, again.spans["predicates"], strict=True))


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_annotate_each_row_once_and_in_order(trained_analyzer, tmp_path):
    datasets.Dataset.from_dict({"text": TEXTS, "number": range(5)}).save_to_disk(tmp_path / "texts")
    (tmp_path / "annotate.py").write_text(SCRIPT)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    launch += ["--main_process_ip", "127.0.0.1", "--main_process_port", port, "annotate.py", str(trained_analyzer)]
    environment = os.environ | {"ACCELERATE_USE_CPU": "true", "OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": "lo"}
    done = subprocess.run(launch, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr[-3000:]
    parts = [datasets.Dataset.from_file(str(path)) for path in sorted((tmp_path / "annotated").iterdir())]
    assert [len(part) for part in parts] == [3, 2]
    found = [zp_hf.Document.from_dict(json.loads(line)) for part in parts for line in part["document"]]
    assert list(map(facts, found)) == list(map(facts, zp_hf.pipeline(trained_analyzer)(TEXTS)))


def test_annotating_overwrites_nothing_and_names_a_bad_column(exported_analyzer, tmp_path):
    dataset = datasets.Dataset.from_dict({"text": ["見た。", None]})
    with pytest.raises(zp_hf.ZpError, match="row 1 of the column 'text' is None"):
        zp_hf.annotate_dataset(dataset, exported_analyzer, tmp_path / "bad")
    assert len(zp_hf.annotate_dataset(dataset.select([0]), exported_analyzer, tmp_path / "good")) == 1
    with pytest.raises(zp_hf.ZpError, match="empty folder"):
        zp_hf.annotate_dataset(dataset, exported_analyzer, tmp_path / "good")


@pytest.mark.parametrize("model", ["trained_analyzer", "exported_analyzer"])
def test_a_spacy_pipeline_takes_its_model_to_disk_and_to_other_processes(request, model, tmp_path):
    nlp = spacy.blank("ja")
    nlp.add_pipe("zp_hf", config={"model": str(shutil.copytree(request.getfixturevalue(model), tmp_path / "model"))})
    expected = nlp(text := "すぐ食べた。</s>")._.zp_hf
    assert pickle.loads(pickle.dumps(nlp.get_pipe("zp_hf")))(nlp.make_doc(text))._.zp_hf == expected
    for _ in range(2):
        nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "model")
    assert spacy.load(tmp_path / "saved")(text)._.zp_hf == expected


def test_the_device_is_kept_once_several_processes_have_joined(trained_analyzer, monkeypatch):
    monkeypatch.setattr("transformers.pipelines.base._is_torch_distributed_initialized", lambda: True)
    assert zp_hf.pipeline(trained_analyzer, "meta").model.device.type == "meta"
