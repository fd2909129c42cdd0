"""Load a model for the command line, which has no use for a `Pipeline` and should not wait for its imports."""

from zp_hf.decoding.annotator import Annotator
from zp_hf.inference.exported import ExportedModel, find_export


def load_annotator(name: str, device: str | None = None) -> Annotator:
    """Load what `zp_hf.pipeline` does. An export on the CPU is loaded without torch."""
    folder = find_export(name)
    if folder and device in (None, "cpu"):
        return ExportedModel(folder).to_annotator()
    from zp_hf.inference.pipeline import load_pipeline

    return load_pipeline(name, folder, device).annotator
