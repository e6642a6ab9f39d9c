import pytest

from bot.attachments.ocr.corrections import mend


@pytest.mark.parametrize(
    ("read", "printed"),
    [
        ("lmportError: DLL 1oad faiIed", "ImportError: DLL load failed"),
        ("0SError:(Externa1) cUDA error(700)", "OSError: (External) CUDA error(700)"),
        ("ValueError: （lnvalidArgument） Broadcast", "ValueError: (InvalidArgument) Broadcast"),
        ("lllegal instruction", "Illegal instruction"),
        ("holder_ should not be nu11", "holder_ should not be null"),
        ("ppcls INF0: ERRoR wARNING", "ppcls INFO: ERROR WARNING"),
        ("CUBLAS_STATUS_ALL0C_FAlLED", "CUBLAS_STATUS_ALLOC_FAILED"),
        ("cublas64_1l.d11 in python3.1l, vl1.8, cul18", "cublas64_11.dll in python3.11, v11.8, cu118"),
        ("Fl1O2 19:11:48.244735 610 a.cc:3]", "F1102 19:11:48.244735 610 a.cc:3]"),
        ("framework::0peratorBase SGD0ptimizer AllReduce0p", "framework::OperatorBase SGDOptimizer AllReduceOp"),
        ('  File"/home/用户/a.py"，line4,in<module>', '  File "/home/用户/a.py", line 4, in <module>'),
        ("paddle.floatl6 in _call__", "paddle.float16 in __call__"),
        ("true:1.](at /paddle/a.cc:3)", "true:1.] (at /paddle/a.cc:3)"),
        ("OSError: (External)no 'nn'from 'paddle'(a·py)", "OSError: (External) no 'nn' from 'paddle' (a.py)"),
        ("   paddle::platform::EnforceNotMet(int)", "0 paddle::platform::EnforceNotMet(int)"),
        ("holder_should not be null", "holder_ should not be null"),
    ],
)
def test_mends(read, printed):
    assert mend(read) == printed


@pytest.mark.parametrize(
    "line",
    [
        "conv1d l1_loss l2_normalize pybind11 cuda11 x86_64 sm_101 A10 A100 GPU0 fc_0.w_0 0x7f5c1e95 3.0.0rc1 3.0.0b1",
        "LoDTensor cuDNN CUDNN cudnn Cudnn cuBLAS PaddlePaddle paddlepaddle paddleocr cuda Cuda gpu cpu isInitialized",
        "Could not load. Please call All Values. Illegal or illegal, Invalid or invalid, File or file, Value, Kernel",
        "ImportError: DLL load failed while importing libpaddle: 找不到指定的模块。",
        "进程已结束，退出代码为 139",
        "std::runtime_error paddle::InvalidArgumentError::what 110 101 1.10 111",
    ],
)
def test_leaves_what_is_right(line):
    assert mend(line) == line
