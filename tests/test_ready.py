"""The model that comes with the package serves wherever one is asked for."""

import json
import subprocess
import sys
import zipfile

import pytest
import spacy
from helpers import CHECKOUT, facts

import zp_hf
from zp_hf.cli import main
from zp_hf.inference.pipeline import TextPipeline
from zp_hf.models.loading import load_trained
from zp_hf.ready import FOLDER

TEXT = "姉がパンを買った。すぐ食べた。"


def said(document):
    return [(p.text, [(a.case, a.text) for a in p.arguments if a.case in "ガヲ"]) for p in document.predicates]


@pytest.mark.slow
def test_the_command_needs_no_model_no_torch_and_no_network(tmp_path, ready):
    (tmp_path / "notes.md").write_text(f"# メモ\n\n{TEXT}\n", encoding="utf-8")
    code = "import sys; from zp_hf.cli import main; sys.addaudithook(lambda n, _: 'connect' in n and sys.exit(n));"
    code += (
        "main(['analyze', 'notes.md', '--format', 'restored']); print(sys.modules.keys() & {'torch', 'transformers'})"
    )
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, encoding="utf-8")
    assert output == f"# メモ\n\n{ready(TEXT).restore()}\nset()\n"


def test_it_is_the_default_of_evaluate_and_of_spacy(ready, capsys):
    main(["evaluate", "--source", "@sample", "--split", "train", "--json"])
    assert json.loads(capsys.readouterr().out)["identification_f1"] > 0.5
    nlp = spacy.blank("ja")
    nlp.add_pipe("zp_hf")
    assert facts(nlp(TEXT)._.zp_hf) == facts(ready(TEXT))


def test_its_packed_weights_are_those_of_its_export(ready):
    model, tokenizer = load_trained("@ready")
    found = TextPipeline(model.eval().annotator(tokenizer))(TEXT)
    assert said(found) == said(ready(TEXT)) == [(verb, [("ガ", "姉"), ("ヲ", "パン")]) for verb in ("買っ", "食べ")]


@pytest.mark.slow
def test_it_trains_further_and_exports_again(ready, tmp_path):
    flags = ["--preset", "trial", "--max_steps", "2", "--learning_rate", "1e-6", "--head_learning_rate", "1e-6"]
    main(["train", "analyzer", *flags, "--model_name_or_path", "@ready", "--output_dir", str(tmp_path / "model")])
    main(["export", str(tmp_path / "model"), str(tmp_path / "export")])
    assert said(zp_hf.pipeline(tmp_path / "export")(TEXT)) == said(ready(TEXT))
    assert "KWDLC is released for research" in (tmp_path / "export" / "README.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_wheel_holds_every_file_of_the_package_within_its_size(tmp_path):
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE", "zp_hf"):
        (tmp_path / name).symlink_to(CHECKOUT / name)
    code = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, capture_output=True)
    sizes = {own.filename: own.file_size for own in zipfile.ZipFile(*tmp_path.glob("dist/*.whl")).infolist()}
    needed = [
        *FOLDER.iterdir(),
        *(p for kind in ("html", "css", "js", "yaml") for p in CHECKOUT.glob(f"zp_hf/**/[!.]*.{kind}")),
    ]
    assert {str(path.relative_to(CHECKOUT)) for path in needed} <= sizes.keys()
    assert (sum(sizes.values()) < 60e6, max(sizes.values()) < 50e6) == (True, True)
