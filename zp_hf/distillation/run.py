"""Distil an analyser: label the texts, and train a student on them and on the gold data."""

import atexit
import gc
import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate, chain
from pathlib import Path
from random import Random

from accelerate import PartialState
from tqdm import tqdm

from zp_hf.corpora.corpus import Corpus
from zp_hf.corpora.splits import SPLITS
from zp_hf.distillation.arguments import LessonArguments
from zp_hf.distillation.held_out import HeldOutText
from zp_hf.distillation.labelling import Teacher, read_lessons, shards_of
from zp_hf.distillation.passages import read_texts
from zp_hf.errors import ZpError
from zp_hf.models.analyzer.lessons import Lesson
from zp_hf.models.analyzer.modeling import ZeroPronounAnalyzer
from zp_hf.models.analyzer.processing import heads_for
from zp_hf.program import as_program
from zp_hf.schema import FULL
from zp_hf.training.arguments import AnalyzerArguments
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import Recipe, RunData, gold_documents
from zp_hf.training.run import train
from zp_hf.training.run_folder import check_usable


def main(argv: Sequence[str] | None = None) -> None:
    """Run `recipes/distill.py`, or `zp-hf distill`."""
    with as_program():
        student, data, args = parse_settings(RECIPE, sys.argv[1:] if argv is None else argv)
        check_usable(Path(args.output_dir or ""))  # before hours of labelling
        train(RECIPE, student, data, args)


def _lessons(student: AnalyzerArguments, args: LessonArguments) -> RunData:
    """Each process of a launch labels its share of the shards, and then reads them all."""
    state = PartialState()
    teacher, gold = Teacher(args.teacher, state.device), gold_documents(student, args)
    texts = [read_texts(place, args.dataset_config, args.input, args.text_field) for place in args.texts]
    shards = [shard for own in texts for shard in shards_of(_sample(own.passages, args.max_characters))]
    own_share = shards[state.process_index :: state.num_processes]
    for shard in tqdm(own_share, "Labelling", unit=" shards", delay=1, disable=not state.is_main_process):
        teacher.label(shard)
    files = list(map(teacher.label, shards))
    corpora = (Corpus.open(place, args.dataset_config, FULL) for place in dict.fromkeys(args.source))
    held_out = HeldOutText(d for own in corpora for split in SPLITS[1:] for d in own.documents(split, False))
    with _kept_for_good():
        labelled = list(chain.from_iterable(map(read_lessons, files)))
    if not (lessons := [lesson for lesson in labelled if not held_out.is_in(lesson)]):
        raise ZpError("every passage shares a long sentence with the validation or test data. Give other texts.")
    documents = [*gold.train, *lessons]
    sentences = (" ".join(map(document.text_of, document.sentences)) for document in documents)
    settings = gold.model_settings | {"heads": heads_for(documents, student.heads), "vocabulary_of": sentences}
    records = [*teacher.taught_by, *gold.source.records, *(own.record for own in texts)]
    return replace(
        gold,
        source=replace(gold.source, records=records),
        key=" ".join([gold.key, *(file.parent.name for file in files)]),
        train=documents,
        model_settings=settings,
        notes=[*gold.notes, _summary(lessons, len(labelled))],
    )


def _sample(passages: list[Lesson], characters: int | None) -> list[Lesson]:
    """A larger sample opens with a smaller one, whose shards are then labelled already."""
    shuffled = Random(0).sample(passages, len(passages))
    sizes = list(accumulate(len(own.text) for own in shuffled))
    return shuffled[: bisect_left(sizes, characters or sizes[-1]) + 1]


@contextmanager
def _kept_for_good() -> Iterator[None]:
    """Keep the garbage collector from searching millions of new objects again and again."""
    gc.disable()
    try:
        yield
        gc.freeze()
        atexit.register(gc.unfreeze)  # or Triton reports each of its own frozen objects as a leak
    finally:
        gc.enable()


def _summary(lessons: Sequence[Lesson], labelled: int) -> str:
    characters = sum(len(own.text) for own in lessons)
    return (
        f"The student learns from {len(lessons):,} model-labelled passages, of {characters:,} characters.\n"
        f"Passages left out because they share a long sentence with held-out data: {labelled - len(lessons):,}"
    )


RECIPE = Recipe(
    "distill", ZeroPronounAnalyzer, AnalyzerArguments, LessonArguments, _lessons, "domain", ("teacher", "texts")
)
