"""The shipped rules give no step that the reporter has taken, or cannot take."""

import pytest

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.report.reader import read_report

CRASH = "Segmentation fault (core dumped)"
NO_MEMORY = "ResourceExhaustedError: Out of memory error on GPU 0. Cannot allocate 1.2GB memory on GPU 0."
UNUSED = "RuntimeError: (PreconditionNotMet) A serious error has occurred. Please set find_unused_parameters=True."
NO_TENSORRT = "RuntimeError: (Unavailable) TensorRT dynamic library is not found."


@pytest.fixture
def reply(catalog):
    return lambda *parts: diagnose(read_report("", "\n\n".join(parts)), catalog, Options(language="en")).reply


@pytest.mark.parametrize(
    ("words", "error", "left_out", "given"),
    [
        ("```\n#include <paddle_inference_api.h>\n```", CRASH, "python -", "headers"),
        ("```\nimport fastdeploy as fd\n```", CRASH, "paddlepaddle", "official example"),
        ("```\npython -m paddle_serving_server.serve\n```", CRASH, "pip show", "gdb"),
        ("paddle 1.8.5", CRASH, "paddle.utils", "fluid.install_check"),
        ("paddlespeech 1.4.1", NO_MEMORY, "resolution", "recordings"),
        ("Ascend 910B", "ValueError: Please use PaddlePaddle with GPU version.", "NVIDIA card", "`npu`"),
        ("```\nnet = paddle.DataParallel(net, find_unused_parameters=True)\n```", UNUSED, "Wrap the", "detach"),
        ("I already tried use_tensorrt = False.", NO_TENSORRT, "switch it off", "TensorRT release"),
    ],
    ids=["c++", "fastdeploy", "serving", "1.x", "speech", "npu", "done", "tried"],
)
def test_a_step_makes_way_for_one_that_fits(reply, words, error, left_out, given):
    assert left_out in reply(error)
    assert left_out not in reply(words, error)
    assert given in reply(words, error)


def test_a_step_needs_no_pattern_to_be_known_as_tried(reply):
    error = "RuntimeError: (InvalidArgument) The Op selu_grad doesn't have any grad op."
    assert "create_graph=False" in reply("I have not tried `create_graph=False` so far, and it still fails.", error)
    assert "create_graph=False" not in reply("I passed `create_graph = False` as well, and it still fails.", error)


def test_a_c_program_that_dies_is_not_asked_to_run_python(reply):
    assert "python" in reply("It crashes.")
    assert "python" not in reply("It crashes.", "```\n#include <paddle_inference_api.h>\n```")


def test_cls_is_replaced_where_the_pipeline_is_made(reply):
    error = "TypeError: PaddleOCR.predict() got an unexpected keyword argument 'cls'"
    assert "`PaddleOCR(use_textline_orientation=True)`" in reply(error)
    assert "in its place" not in reply(error)
