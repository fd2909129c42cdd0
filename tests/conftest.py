import os
import shutil
from pathlib import Path

import pytest
from helpers import CHECKOUT, FAST_FLAGS, FakeHub
from hypothesis import settings
from tiny_encoders import build_encoder

import zp_hf

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")
os.environ["ZP_HF_FP32"] = "1"  # so that what a model answers does not depend on the kind of processor


def pytest_collection_modifyitems(items):
    """`pytest -m "not slow"` leaves out the tests that train, or need a trained model or a real corpus."""
    for item in items:
        trains = "encoder" in item.fixturenames and "training" in item.path.parts
        if (
            trains
            or item.path.name == "test_baselines.py"
            or any(name.startswith(("trained", "exported", "corpora")) for name in item.fixturenames)
        ):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def _own_caches(tmp_path_factory):
    """Keep prepared datasets out of the developer's caches."""
    import datasets

    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ZP_HF_CACHE", str(folder / "zp_hf"))
        patch.setenv("HF_DATASETS_CACHE", str(folder / "datasets"))
        patch.setattr(datasets.config, "HF_DATASETS_CACHE", folder / "datasets")
        yield


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("ZP_HF_CORPORA"):
        pytest.skip("ZP_HF_CORPORA is not set")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Work in a stand-in for the checkout, so that `zp-hf prepare` does not relink the real one."""
    folder = tmp_path / "checkout"
    for name in ("setup.cfg", *(f"zp_hf/{dataset}/README.md" for dataset in ("npcmj_zp", "pas_qa", "rc_qa"))):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, folder / name)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="session")
def ready():
    return zp_hf.pipeline()


@pytest.fixture(scope="session")
def sample():
    return zp_hf.load_dataset("npcmj_zp", "paper", data_dir="@sample")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """Gives the folder of a tiny random encoder of the named kind."""
    root, built = tmp_path_factory.mktemp("encoders"), {}

    def folder(kind="xlm-r"):
        if kind not in built:
            built[kind] = str(build_encoder(kind, root))
        return built[kind]

    return folder


def _train(recipe, encoder, folder):
    """Train long enough to learn the sample's training split by heart."""
    from zp_hf.cli import main

    main(["train", recipe, *FAST_FLAGS, "--model_name_or_path", encoder, "--output_dir", str(folder),
          "--num_train_epochs", "40", "--load_best_model_at_end", "false"])  # fmt: skip
    return folder


@pytest.fixture(scope="session")
def trained(encoder, tmp_path_factory) -> Path:
    return _train("zp", encoder(), tmp_path_factory.mktemp("trained") / "model")


@pytest.fixture(scope="session")
def trained_analyzer(encoder, tmp_path_factory) -> Path:
    return _train("analyzer", encoder(), tmp_path_factory.mktemp("trained") / "analyzer")


@pytest.fixture(scope="session")
def trained_reader(encoder, tmp_path_factory) -> Path:
    return _train("pas", encoder(), tmp_path_factory.mktemp("trained") / "reader")


@pytest.fixture(scope="session")
def exported_analyzer(trained_analyzer, tmp_path_factory) -> Path:
    from zp_hf.cli import main

    folder = tmp_path_factory.mktemp("exported") / "analyzer"
    main(["export", str(trained_analyzer), str(folder)])
    return folder


@pytest.fixture
def hub(monkeypatch):
    """Sends every request of the real Hub client to a `FakeHub`."""
    import httpx2
    import huggingface_hub
    from huggingface_hub.utils._http import default_client_factory

    fake = FakeHub()
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_XET", True)
    huggingface_hub.set_client_factory(lambda: httpx2.Client(transport=httpx2.MockTransport(fake.handle)))
    yield fake
    huggingface_hub.set_client_factory(default_client_factory)
