import pytest

from zp_hf.inference.model_names import model_and_files


@pytest.mark.parametrize(
    ("words", "model"),
    [
        ("", None),
        ("notes.md", None),
        ("notes mail.txt", None),
        ("notes/mistyped.md", None),
        ("mistyped", None),
        ("-", None),
        ("@ready notes", "@ready"),
        ("me/zp-v1.2", "me/zp-v1.2"),
        ("export notes", "export"),
        ("unfinished notes", "unfinished"),
    ],
)
def test_the_first_word_is_a_text_unless_it_names_a_model(words, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("notes/config.json", "export/export.json", "unfinished/_run.json", "notes.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert model_and_files(words.split()) == (model or "@ready", words.split()[bool(model) :])
