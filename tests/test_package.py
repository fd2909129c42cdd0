import subprocess
import sys

import pytest

from zp_hf.cli import main


def run(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip()


def test_the_command_the_corpora_and_the_metrics_import_no_torch_and_change_no_logging():
    code = (
        "import logging, sys, warnings; before = list(warnings.filters); import zp_hf.cli;"
        "print(warnings.filters == before, logging.getLogger().handlers, 'datasets' in sys.modules);"
        "import zp_hf.corpora.prepare, zp_hf.evaluation.scoring; print('torch' in sys.modules)"
    )
    assert run(code).splitlines() == ["True [] False", "False"]


@pytest.mark.parametrize(
    "imports",
    [
        "import zp_hf, transformers",
        "import transformers, zp_hf",
        "import zp_hf.training.hardware",
        "from zp_hf import ZeroPronounAnalyzerConfig",
        "import zp_hf.inference.export",
    ],
)
def test_the_auto_classes_know_the_model_whatever_is_imported_first(imports, trained):
    code = f"{imports}; from transformers import AutoModel; print(type(AutoModel.from_pretrained({str(trained)!r})))"
    assert "BertForZeroPronounQA" in run(code)


def test_a_missing_extra_names_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(SystemExit, match=r'web extra, run: pip install "fastapi>=[\d.]+" .* "uvicorn>=[\d.]+"$'):
        main(["serve"])
