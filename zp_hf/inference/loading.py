"""Load a model for the command line, which has no use for a `Pipeline` and should not wait for its imports."""

from zp_hf.decoding.annotator import Annotator
from zp_hf.inference.exported import ExportedModel, find_export


def load_annotator(name: str, device: str | None = None) -> Annotator:
    """Load what `zp_hf.pipeline` does. An export on the CPU is loaded without torch."""
    if device in (None, "cpu") and (folder := find_export(name)):
        model = ExportedModel(folder)
        return model.annotator(model.tokenizer)
    from zp_hf.inference.pipeline import pipeline

    return pipeline(name, device).annotator
