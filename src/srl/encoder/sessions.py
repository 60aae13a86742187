"""Running exported networks, on onnxruntime."""

import numpy as np
import onnxruntime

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
