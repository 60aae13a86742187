"""Running exported networks, on onnxruntime."""

from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from srl.models.file import Part


def open_session(part: Part, name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # it would keep a plan for every shape
    graph = part.array(name, np.uint8).tobytes()
    slower = ["SkipLayerNormFusion"]  # the fused operator takes five times as long as its parts
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower
    )


def run_into(
    session: onnxruntime.InferenceSession, feed: dict[str, NDArray[Any]], *outputs: NDArray[Any]
) -> None:
    """Write the results straight into contiguous arrays of their shapes."""
    binding = session.io_binding()
    for name, values in feed.items():
        binding.bind_cpu_input(name, values)
    for output, room in zip(session.get_outputs(), outputs, strict=True):
        binding.bind_ortvalue_output(output.name, onnxruntime.OrtValue.ortvalue_from_numpy(room))
    session.run_with_iobinding(binding)
