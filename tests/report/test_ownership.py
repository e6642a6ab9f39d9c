"""Whose code failed, and what makes a fault look like the repository's own."""

import pytest

from bot.report.reader import read_report

PACKAGES = "/opt/envs/paddleseg/lib/python3.10/site-packages"
SUITE = f"{PACKAGES}/ppdiffusers/models/unet.py"
FRAMEWORK = f"{PACKAGES}/paddle/nn/layer/common.py"
MODEL_CODE = "```python\nclass Net(nn.Layer):\n    def forward(self, x):\n        return x\n```\n"


def traceback(*files, code="out = F.linear(x)", error="ValueError: bad input"):
    frames = "".join(f'  File "{file}", line 3, in run\n    {code}\n' for file in files)
    return f"```\nTraceback (most recent call last):\n{frames}{error}\n```"


@pytest.mark.parametrize(
    ("body", "role"),
    [
        (traceback("demo.py", SUITE, FRAMEWORK), "runner"),
        (traceback("D:\\PaddleClas-release-2.5\\deploy\\run.py", FRAMEWORK), "runner"),
        ("I changed the yaml.\n" + traceback("tools/train.py", FRAMEWORK), "configurer"),
        ("PaddleSlim 2.4.0\nValueError: bad input", "runner"),
        (MODEL_CODE + traceback("demo.py", SUITE, FRAMEWORK), "coder"),
        (traceback(SUITE, "my_net.py", FRAMEWORK), None),
        (traceback("train.py", f"{PACKAGES}/numpy/core/shape_base.py"), None),
        ("ValueError: bad input", None),
    ],
    ids=["installed", "cloned", "config", "named", "shows code", "own file", "environment's name", "nothing shown"],
)
def test_the_reporters_role(body, role):
    assert read_report("It fails", body).role == role


UNDEFINED = "NameError: name 'width' is not defined"
NO_SIZE = "AttributeError: 'Reader' object has no attribute 'size'"
NOT_FOUND = "\nERROR 404: Not Found."
LINE = "https://github.com/PaddlePaddle/PaddleSeg/blob/develop/tools/val.py#L12\n"


@pytest.mark.parametrize(
    ("body", "sign"),
    [
        ("wget https://paddleseg.bj.bcebos.com/unet.tar" + NOT_FOUND, "dead-link"),
        ("wget https://example.com/data.tar" + NOT_FOUND, None),
        (traceback(SUITE, error=UNDEFINED), "undefined-name"),
        (traceback("mine.py", error=UNDEFINED), None),
        (traceback(SUITE, code="return self.size", error=NO_SIZE), "undefined-name"),
        (traceback(SUITE, code="return image.size", error=NO_SIZE), None),
        (traceback(SUITE) + "\n```diff\n-a\n+b\n```", "patch"),
        (LINE + traceback(SUITE), "line-named"),
        ("官方示例，代码没改过\n" + traceback(SUITE), "unchanged-example"),
        ("I ran the demo unchanged.\n" + traceback(SUITE), "unchanged-example"),
        ("I ran the demo unchanged on my own data.\n" + traceback(SUITE), None),
        (traceback(SUITE) + "\n把这行挪到函数里就跑通了，建议改一下", "patch"),
        (LINE + "What is this line for?", None),
    ],
)
def test_signs_of_the_repositorys_own_bug(body, sign):
    assert read_report("About the code", body).bug_sign == sign
