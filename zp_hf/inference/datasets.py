"""Annotate a `datasets` Dataset, across the processes of `accelerate launch`."""

import os
import uuid
from pathlib import Path
from typing import Any

from accelerate import PartialState
from accelerate.utils import gather_object
from datasets import Dataset, Value, concatenate_datasets

from zp_hf.errors import ZpError
from zp_hf.files.jsonl import to_line
from zp_hf.files.writing import explained_write, names_in
from zp_hf.inference.asking import as_document
from zp_hf.inference.exported import device_for
from zp_hf.inference.pipeline import pipeline
from zp_hf.training.hardware import on_cpu


def annotate_dataset(
    dataset: Dataset,
    model: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    column: str | None = None,
    output_column: str = "document",
    markup: str = "plain",
) -> Dataset:
    """Give the dataset with each text's Document added as JSON. Every process calls this, and gets the whole result.

    `column` holds strings or chat messages. Without one, it is `text`, or else `messages`.

    `markup` is as for the pipeline.

    Each process analyses one run of rows on its own device, and writes it to an Arrow file in `folder`. That must be
    empty and seen by all of them. The result is read from those files, so memory does not grow with the dataset.
    """
    state, folder = PartialState(cpu=on_cpu()), Path(folder)
    column = column or next((name for name in ("text", "messages") if name in dataset.column_names), "text")
    if column not in dataset.column_names or output_column in dataset.column_names:
        raise ZpError(f"the columns are {dataset.column_names}. Give one as `column`, and a new `output_column`.")
    if names_in(folder):
        raise ZpError(f"{folder} holds other files. Give an empty folder.")
    if not getattr(dataset.features[column], "dtype", "").endswith("string") or dataset.data[column].null_count:
        for row, value in enumerate(dataset[column]):
            try:
                as_document(value)
            except ZpError as error:
                raise ZpError(f"row {row} of the column {column!r} is {value!r:.40}: {error}") from None
    state.wait_for_everyone()
    folder.mkdir(parents=True, exist_ok=True)
    analyze = pipeline(model, "cpu" if on_cpu() else device_for(os.fspath(model), state.device))
    count = min(state.num_processes, len(dataset))
    parts = [folder / f"part-{index:05d}-of-{count:05d}.arrow" for index in range(count)]
    features = dataset.features.copy()
    features[output_column] = Value("string")

    def annotate(texts: list[Any]) -> dict[str, list[str]]:
        documents = analyze(iter(texts), markup=markup)
        return {output_column: [to_line(document.to_dict()).rstrip("\n") for document in documents]}

    fault = None
    if state.process_index < count:
        try:
            with explained_write(folder):
                dataset.shard(count, state.process_index, contiguous=True).map(
                    annotate,
                    input_columns=column,
                    batched=True,
                    features=features,
                    cache_file_name=str(parts[state.process_index]),
                    new_fingerprint=uuid.uuid4().hex,  # `datasets` would otherwise hash the model
                )
        except ZpError as error:
            fault = f"cannot annotate the column {column!r}: {error}"
    if faults := list(filter(None, gather_object([fault]))):  # so that no process waits for one that has failed
        raise ZpError(faults[0])
    if not parts:
        return Dataset.from_dict({name: [] for name in features}, features)
    return concatenate_datasets([Dataset.from_file(str(part)) for part in parts])
