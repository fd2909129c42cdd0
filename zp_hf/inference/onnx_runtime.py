"""Run an export's graphs with ONNX Runtime."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from zp_hf.cores import usable_cores
from zp_hf.encoding.batching import Arrays
from zp_hf.stored import name_outputs

_BATCH_TOKENS = 256
# The ONNX graph `c = MatMulInteger(a, b)`. The package that could build it takes long to import.
_PRODUCT = bytes.fromhex(
    "08083a3e0a180a01610a0162120163220d4d61744d756c496e74656765721201705a090a"
    "016112040a0208025a090a016212040a02080362090a016312040a02080642040a001012"
)


class OnnxRuntime:
    """A batch on each core keeps them busier than one batch on all."""

    def __init__(self, folder: Path, manifest: Mapping[str, Any]) -> None:
        onnxruntime.disable_telemetry_events()  # for a program that loaded it before this package could set its switch
        self._folder, self._manifest = folder.absolute(), manifest
        self.batch_tokens, self.workers = 0 if manifest["run_alone"] else _BATCH_TOKENS, usable_cores()
        with ThreadPoolExecutor() as pool:
            load = partial(_session, exact=manifest["may_overflow"] and _saturates())
            sessions = pool.map(load, (folder / f"{graph}.onnx" for graph in manifest["graphs"]))
            self._sessions = dict(zip(manifest["graphs"], sessions, strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the graphs again."""
        return OnnxRuntime, (self._folder, self._manifest)

    def run(self, graph: str, inputs: Arrays) -> Arrays:
        session = self._sessions[graph]
        arrays = session.run(None, {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()})
        return name_outputs(self._manifest, graph, [output.name for output in session.get_outputs()], arrays)


def _session(path: Path, exact: bool) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.x64quantprecision", str(int(exact)))
    # That fused kernel is several times slower on a CPU than the two that it replaces.
    return onnxruntime.InferenceSession(
        path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


@cache
def _saturates() -> bool:
    """Whether int8 products overflow here, as on x86 without VNNI. The remedy would slow any other CPU by half."""
    session = onnxruntime.InferenceSession(_PRODUCT, providers=["CPUExecutionProvider"])
    (product,) = session.run(None, {"a": np.full((16, 64), 255, np.uint8), "b": np.full((64, 16), 127, np.int8)})
    return bool((product != 64 * 255 * 127).any())
