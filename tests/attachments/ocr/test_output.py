import pytest

from bot.attachments.ocr.output import is_log


@pytest.mark.parametrize(
    "text",
    [
        "ModuleNotFoundError: No module named 'paddle'",
        "Enforce failed. Expected x_dims.size() >= y_dims.size(), but received 1 < 2.",
        "10:00:00 fatal: unable to access 'https://example.com/a.git/'",
        "CMake Error at CMakeLists.txt:12 (find_package):",
        "Illegal instruction (core dumped)",
        "(base) user@host:~$ python train.py\nKilled",
        "ERROR: No matching distribution found for paddlepaddle",
        "Could not locate zlibwapi.dll. Please make sure it is in your library path!",
        "[2024/01/02 10:00:00] ppocr INFO: epoch: [1/5], loss: nan",
        "进程已结束，退出代码为 -1073741819 (0xC0000005)",
    ],
)
def test_output_is_a_log(text):
    assert is_log(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "CORNER SHOP\n2024-01-02 10:00\nMilk 2.50\nTOTAL 2.50\nCard error? Ask at the till",
        "training loss\nloss: nan\n0 100 200 300\nstep",
        "Chapter 3\nKilled\nThe process ran out of memory, and nobody knew why.",
        "增值税普通发票\n开票日期：2024年01月02日\n合计 ¥128.00",
    ],
)
def test_documents_and_charts_are_not(text):
    assert not is_log(text)
