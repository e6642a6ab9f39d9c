"""A form's own wording is not the reporter's."""

import pytest

from bot.report.reader import read_report

ERROR = "\n\nValueError: something broke"
TEMPLATE = """\
## 运行环境说明
- 显卡型号：请写明型号，例如 A100，CUDA 12.1
- Paddle: 2.6
- OS (e.g. Ubuntu 22.04):
- [ ] 我在 Windows 和多卡上都试过了
如果程序崩溃或者报错，请把日志贴在下面。
Python 版本
### 是否涉及单机多卡分布式训练
"""


def facts(text, wording=()):
    found = read_report("", text + ERROR, form_wording=wording).environment
    return {name: value for name, value in found if value and name not in ("suite", "product", "architecture")}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("- 【硬件】： 说明具体硬件型号，如 Nvidia GPU 3080TI， CUDA 11.2 CUDNN 8.3", {}),
        ("- 【硬件】： Nvidia GPU 3080TI， CUDA 11.2 CUDNN 8.3", {}),
        ("- 【硬件】： 说明具体硬件型号，如 Nvidia GPU 3080TI， CUDA 11.7", {"cuda_version": "11.7"}),
        ("- 【硬件】： 说明具体硬件型号，如 Nvidia GPU 3060", {"gpu_model": "RTX 3060"}),
        ("- 【硬件】： Nvidia GPU 3080TI， CUDA 11.7", {"gpu_model": "RTX 3080 Ti", "cuda_version": "11.7"}),
        ("- 【编译语言】： C++ / Python(3.7或3.8等）", {}),
        ("- 【系统平台】: Windows x64(Windows10)", {"os": "windows"}),
        ("Hardware: e.g. Nvidia GPU 3080Ti  CUDA 11.2 CUDNN 8.3", {}),
        ("    2）Host 环境：请描述 Host 系统类型、OS 版本，如 Mac OS 10.14、Ubuntu 18.04", {}),
        ("    4）预测后端信息：请描述使用的预测后端信息，如 CPU/GPU/NPU/others 加速器", {}),
        (
            "1）PaddleHub和PaddlePaddle版本：请提供您的PaddleHub和PaddlePaddle版本号，例如PaddleHub1.4.1，PaddlePaddle1.6.2",
            {},
        ),
        ("PaddlePaddle => :grey_question: 2.3.1", {"paddle_version": "2.3.1"}),
    ],
)
def test_the_suites_forms(line, expected):
    assert facts(line) == expected


def test_an_untouched_template_says_nothing():
    report = read_report("Where are the weights?", TEMPLATE, form_wording=[TEMPLATE])
    assert (report.kind, report.language) == ("other", "en")
    assert facts(TEMPLATE, [TEMPLATE]) == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- 显卡型号：T4", {"gpu_model": "T4"}),
        ("- 显卡型号：请写明型号，例如 A100，CUDA 12.1  我用的是 T4", {"gpu_model": "T4"}),
        ("- 显卡型号：请写明型号，例如 A100，CUDA 11.8", {"cuda_version": "11.8"}),
        ("- 显卡型号：A100", {"gpu_model": "A100"}),
        ("- Paddle: 2.6.1", {"paddle_version": "2.6.1"}),
        ("- OS (e.g. Ubuntu 22.04): Windows 11", {"os": "windows"}),
        ("- [x] 我在 Windows 和多卡上都试过了", {}),
        ("Python 版本\n3.10", {"python_version": "3.10"}),
    ],
)
def test_what_the_reporter_adds_to_a_template_is_kept(text, expected):
    assert facts(text, [TEMPLATE]) == expected
