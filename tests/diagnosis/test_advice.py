"""The shipped rules give no step that the reporter has taken, or cannot take."""

import pytest

from bot.diagnosis.diagnose import diagnose
from bot.diagnosis.model import Options
from bot.report.reader import read_report

CRASH = "Segmentation fault (core dumped)"
NO_MEMORY = "ResourceExhaustedError: Out of memory error on GPU 0. Cannot allocate 1.2GB memory on GPU 0."
UNUSED = "RuntimeError: (PreconditionNotMet) A serious error has occurred. Please set find_unused_parameters=True."
NO_TENSORRT = "RuntimeError: (Unavailable) TensorRT dynamic library is not found."
NO_GOMP = "ImportError: libgomp.so.1: cannot open shared object file: No such file or directory"
OLD_DRIVER = "OSError: (External) CUDA error(35), CUDA driver version is insufficient for CUDA runtime version."
OLD_LIBSTDCXX = "ImportError: /lib64/libstdc++.so.6: version `GLIBCXX_3.4.20' not found"
NO_WHEEL = "ERROR: No matching distribution found for paddlepaddle"
OLD_PROTO = "TypeError: Descriptors cannot be created directly."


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


def test_a_c_program_that_dies_is_not_asked_to_run_python(reply):
    assert "python" in reply("It crashes.")
    assert "python" not in reply("It crashes.", "```\n#include <paddle_inference_api.h>\n```")


def test_cls_is_replaced_where_the_pipeline_is_made(reply):
    error = "TypeError: PaddleOCR.predict() got an unexpected keyword argument 'cls'"
    assert "`PaddleOCR(use_textline_orientation=True)`" in reply(error)
    assert "in its place" not in reply(error)


@pytest.mark.parametrize(
    ("words", "error", "left_out", "given"),
    [
        ("I have no sudo.", NO_GOMP, "apt-get", "conda install"),
        ("The admins won't touch the driver.", OLD_DRIVER, "update the driver", "older one"),
        ("My laptop has no GPU.", OLD_DRIVER, "newest that your driver", "CPU package"),
        ("Jetson Nano", OLD_DRIVER, "update the driver", "JetPack"),
        ("It runs in a Kubernetes pod.", OLD_DRIVER, "--gpus all", "nvidia.com/gpu"),
        ("I have no conda.", OLD_LIBSTDCXX, "conda install", "newer GCC in a folder"),
        ("The image is python:3.11-alpine.", NO_WHEEL, "install -U pip", "musl"),
        ("It crashes on import paddle.", CRASH, "run_check", "Install only Paddle"),
    ],
    ids=["root", "driver", "card", "jetson", "pod", "conda", "musl", "import"],
)
def test_a_step_suits_what_the_reporter_can_change(reply, words, error, left_out, given):
    assert left_out in reply(error)
    assert left_out not in reply(words, error)
    assert given in reply(words, error)


def test_a_listed_version_that_cannot_fail_so_points_to_another_environment(reply):
    assert "another copy" in reply("protobuf 3.20.2", OLD_PROTO)
    assert "another copy" not in reply("protobuf 4.25.1", OLD_PROTO)


def test_the_familys_checks_come_back_once_a_fix_has_failed(reply):
    assert "pip check" not in reply(OLD_PROTO)
    assert "pip check" in reply("I already tried going back to 3.20.", OLD_PROTO)
