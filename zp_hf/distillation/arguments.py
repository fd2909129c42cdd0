"""What distillation adds to the analyser's settings. Each field is also a flag and a YAML key."""

from dataclasses import dataclass, field
from typing import Literal

from zp_hf.errors import ZpError
from zp_hf.training.arguments import AnalyzerDataArguments, option


@dataclass
class LessonArguments(AnalyzerDataArguments):
    """Who labels which text. The student learns from `source` too, and is validated and tested on it."""

    teacher: str = option("", "A trained or exported analyser: a folder or Hub ID.")
    texts: list[str] = field(
        default_factory=list, metadata={"help": "Unlabelled files or folders, or names such as @persona-chat."}
    )
    input: Literal["text", "lines", "jsonl", "table"] | None = option(
        None, "What a document is in those files. Their suffix decides unless given."
    )
    text_field: str | None = option(None, "The text's field in JSON lines, or column in a table.")
    max_characters: int | None = option(None, "Label only seeded random passages of each text, up to about this size.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.teacher and self.texts):
            raise ZpError("name a teacher and its texts, as in: zp-hf distill TEACHER TEXTS… --output_dir OUT")
