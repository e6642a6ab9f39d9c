"""Opens the PaddleOCR models that ship in rapidocr's wheel, without its pipeline, which may download."""

from importlib.resources import files

import onnxruntime

from bot.attachments.ocr.pictures import PictureError


def open_model(name: str) -> onnxruntime.InferenceSession:
    """The model `name`, which runs on its caller's thread alone."""
    path = files("rapidocr") / "models" / f"{name}.onnx"
    if not path.is_file():
        raise PictureError(f"the installed rapidocr lacks the model {name}: reinstall the ocr extra")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # Each input has a size of its own, so an arena would only grow.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
