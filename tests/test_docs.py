import re
import runpy
import shlex
from dataclasses import replace

import pytest
from helpers import CHECKOUT, tree

import zp_hf
from zp_hf import cli
from zp_hf.corpora.conversion import DATASETS
from zp_hf.distillation import run as distillation
from zp_hf.review import adaptation
from zp_hf.training.curves import CURVES
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES

PAGES = [*CHECKOUT.glob("README*.md"), *CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("zp_hf/*/README.md")]


def examples(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))


def name_of(page):
    return str(page.relative_to(CHECKOUT))


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")], ids=name_of)
def test_the_python_examples_run(page, trained_analyzer, encoder, checkout, monkeypatch):
    """Tiny models and corpora stand in for the real ones."""
    for name, folder in (("runs/analyzer-fast", trained_analyzer), ("FacebookAI/xlm-roberta-base", encoder())):
        (checkout / name).parent.mkdir()
        (checkout / name).symlink_to(folder)
    (trees := checkout / "trees").mkdir()
    for number in range(100):
        (trees / f"{number}.psd").write_text(tree(number), encoding="utf-8")
    for name, source in {"npcmj_zp": str(trees), "pas_qa": "@sample", "rc_qa": "@sample"}.items():
        monkeypatch.setitem(DATASETS, name, replace(DATASETS[name], defaults=(source,)))
    cli.main(["prepare"])
    exec(examples(page, "python"), {})


@pytest.mark.parametrize("name", ["README.md", "README.ja.md", "docs/recipes.md", "docs/restoring.md"])
def test_the_ready_model_gives_the_results_that_the_pages_show(name, capsys):
    exec(code := examples(CHECKOUT / name, "python"), {})
    shown = re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)
    assert set(shown) <= set(capsys.readouterr().out.splitlines())
    assert shown


def test_the_reference_is_built_from_todays_docstrings_and_has_every_public_name():
    page = (CHECKOUT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert runpy.run_path(str(CHECKOUT / "docs" / "build_reference.py"))["reference"]() == page
    assert [name for name in zp_hf.__all__ if f"### `zp_hf.{name}" not in page] == []


def test_every_command_line_parses():
    text = "\n".join(examples(page, "sh") for page in PAGES).replace("\\\n", "")
    text = re.sub(r".*accelerate launch .*recipes/train_(\w+)\.py", r"zp-hf train \1", text)
    own_recipes = {"adapt": adaptation.RECIPE, "distill": distillation.RECIPE}
    lines = [line for line in text.splitlines() if line.startswith("zp-hf ") and "[CONFIG.yaml]" not in line]
    assert len(lines) > 30
    for line in lines:
        args = cli.make_parser().parse_args(shlex.split(line, comments=True)[1:])
        if args.command in ("train", "curve"):
            parse_settings(RECIPES[args.recipe if args.command == "train" else CURVES[args.name].recipe], args.settings)
        elif args.command in own_recipes:
            parse_settings(own_recipes[args.command], args.settings)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
