"""Build the ready model: train a teacher, have it label public text, train a student, and export and pack that."""

import shlex
import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from accelerate import PartialState

from zp_hf.distillation.passages import read_texts
from zp_hf.distillation.run import RECIPE
from zp_hf.files.writing import new_folder
from zp_hf.inference.export import export
from zp_hf.models.loading import load_trained
from zp_hf.models.vocabulary import cut_vocabulary
from zp_hf.program import as_program
from zp_hf.ready import READY
from zp_hf.ready.weights import pack
from zp_hf.training.hardware import on_cpu
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES
from zp_hf.training.run import train

_TEXTS = ("@persona-chat", "@aozora", "@jaquad", "@keyaki", "@kwdlc", "@wikipedia")
_CARD_END = """
## Limits

- **This model's terms are those of its data, above, and not the MIT licence of zp_hf's code.**
- The scores above are of the weights before they were rounded to int8.
- It finds omitted objects far less often than subjects, and distant antecedents less often than near ones.
- It has learnt from no mail, manual or customer support, and from no conversation of more than two people.

## Rebuilding

```sh
accelerate launch recipes/build_ready.py {}
```
"""


def main(argv: Sequence[str] | None = None) -> None:
    """Run `recipes/build_ready.py`. Run again after a break, it goes on where it stopped."""
    parser, argv = ArgumentParser(description=__doc__), sys.argv[1:] if argv is None else argv
    add = parser.add_argument
    add("--output_dir", type=Path, default=Path("runs/ready"), help="default: %(default)s")
    add("--teacher", default="--preset accurate", help="flags of `zp-hf train analyzer`, in one word")
    add("--student", default="", help="flags of `zp-hf distill --preset ready`, in one word")
    add("--texts", nargs="+", default=_TEXTS, help="what the teacher labels, and the vocabulary is cut to")
    add("--trained", type=Path, metavar="FOLDER", help="train nothing, and pack this small analyser")
    options = parser.parse_args(argv)
    with as_program():
        folder, texts = options.output_dir, options.texts
        student = options.trained or _distilled(folder, options.teacher, options.student, texts)
        if PartialState().is_main_process and (options.trained or not (folder / "model").exists()):
            _ship(student, folder / "model", texts, shlex.join(argv))
        PartialState().print(f"To ship it, put {folder / 'model'} in place of zp_hf/ready/model.", file=sys.stderr)


def _distilled(folder: Path, teacher_flags: str, student_flags: str, texts: Iterable[str]) -> Path:
    teacher, student = folder / "teacher", folder / READY  # a card is named after its folder
    flags = [*shlex.split(teacher_flags), "--output_dir", str(teacher)]
    train(RECIPES["analyzer"], *parse_settings(RECIPES["analyzer"], flags), keep_finished=True)
    if on_cpu():  # where an export labels several times as fast
        trained, teacher = teacher, folder / "teacher-int8"
        with PartialState().main_process_first():
            if not teacher.exists():
                export(str(trained), teacher)
    flags = [str(teacher), *texts, "--preset", "ready", *shlex.split(student_flags), "--output_dir", str(student)]
    train(RECIPE, *parse_settings(RECIPE, flags), keep_finished=True)
    return student


def _ship(student: Path, folder: Path, texts: Iterable[str], flags: str) -> None:
    """A student's vocabulary is small already, and stays as it is."""
    model, tokenizer = load_trained(str(student))
    if not any(own.get("config") == "model-labelled" for own in model.config.taught_by):
        passages = (own for place in texts for own in read_texts(place).passages)
        tokenizer = cut_vocabulary(model.backbone, tokenizer, (" ".join(map(p.text_of, p.sentences)) for p in passages))
    with new_folder(folder) as draft, TemporaryDirectory() as saved:
        model.save_pretrained(saved)
        tokenizer.save_pretrained(saved)
        export(saved, draft)
        pack(Path(saved), draft)
        with Path(shutil.copy(student / "README.md", draft)).open("a", encoding="utf-8") as card:
            card.write(_CARD_END.format(flags))
