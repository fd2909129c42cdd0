"""Build the ready model: train a teacher, have it label public text, train a student, and export and pack that."""

import shlex
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from accelerate import PartialState

from zp_hf.distillation.run import RECIPE
from zp_hf.files.writing import new_folder
from zp_hf.inference.export import export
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
- The sources with the config `model-labelled` were labelled by its teacher, whose mistakes it has learnt too.

## Rebuilding

```sh
accelerate launch recipes/build_ready.py {}
```
"""


def main(argv: Sequence[str] | None = None) -> None:
    """Run `recipes/build_ready.py`. Run again after a break, it goes on where it stopped."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--output_dir", type=Path, default=Path("runs/ready"), help="default: %(default)s")
    parser.add_argument("--teacher", default="--preset accurate", help="flags of `zp-hf train analyzer`, in one word")
    parser.add_argument("--student", default="", help="flags of `zp-hf distill --preset ready`, in one word")
    options = parser.parse_args(argv)
    with as_program():
        _build(options.output_dir, options.teacher, options.student)


def _build(folder: Path, teacher_flags: str, student_flags: str) -> None:
    teacher, student, result = folder / "teacher", folder / READY, folder / "model"
    flags = [*shlex.split(teacher_flags), "--output_dir", str(teacher)]
    train(RECIPES["analyzer"], *parse_settings(RECIPES["analyzer"], flags), keep_finished=True)
    if on_cpu():  # where an export labels several times as fast
        trained, teacher = teacher, folder / "teacher-int8"
        with PartialState().main_process_first():
            if not teacher.exists():
                export(str(trained), teacher)
    flags = ["--teacher", str(teacher), "--preset", "ready", *shlex.split(student_flags), "--output_dir", str(student)]
    texts = [] if "--texts" in flags else ["--texts", *_TEXTS]
    train(RECIPE, *parse_settings(RECIPE, [*flags, *texts]), keep_finished=True)
    if PartialState().is_main_process and not result.exists():
        with new_folder(result) as draft:
            export(str(student), draft)
            pack(student, draft)
            given = shlex.join([f"--teacher={teacher_flags}", f"--student={student_flags}"])
            with (draft / "README.md").open("a", encoding="utf-8") as card:
                card.write(_CARD_END.format(given))
    PartialState().print(f"To ship the model, put {result} in place of zp_hf/ready/model.", file=sys.stderr)
