"""The signs in responses/versions/releases.toml, on logs that could mislead them."""

import pytest

from bot.diagnosis.versions.choose import upgrade_for
from bot.diagnosis.versions.machine import Machine
from bot.report.reader import read_report

EXPORTED_MODEL_ON_3 = """\
Traceback (most recent call last):
  File "/srv/infer.py", line 9, in <module>
    predictor.run()
ValueError: In user code:

    File "/opt/lib/python3.7/site-packages/paddle/fluid/dygraph/layers.py", line 902, in __call__
      outputs = self.forward(*inputs, **kwargs)
    File "/opt/lib/python3.7/site-packages/paddle/fluid/framework.py", line 2942, in append_op
      attrs=kwargs.get("attrs", None))

    InvalidArgumentError: Broadcast dimension mismatch. (at /paddle/paddle/phi/kernels/funcs/common_shape.h:84)
"""
IMPORT_FAILS_ON_2_4 = """\
Traceback (most recent call last):
  File "/opt/lib/python3.10/site-packages/paddle/framework/random.py", line 16, in <module>
    import paddle.fluid as fluid
ImportError: libssl.so.1.1: cannot open shared object file: No such file or directory
"""


@pytest.mark.parametrize(
    ("log", "first", "last"),
    [
        (EXPORTED_MODEL_ON_3, "2.3", None),
        ("RuntimeError: (NotFound) No such op. (at /paddle/paddle/fluid/framework/op_info.h:152)", "2.0", None),
        ("OSError: (External) Failed. (at ..\\paddle\\phi\\backends\\gpu\\gpu_resources.cc:285)", "2.3", None),
    ],
)
def test_a_deduction_is_no_narrower_than_the_log_allows(log, first, last):
    deduced = read_report("", log).deduced_paddle_version
    assert (deduced.first, deduced.last) == (first, last)


@pytest.mark.parametrize(
    ("text", "upgrade"),
    [
        ("rnn = fluid.layers.DynamicRNN()", "2.4.2"),
        ("exe = fluid.Executor(place)", "2.5.2"),
        ("strategy = paddle.static.ExecutionStrategy()", "2.6.2"),
        ("ValueError: (InvalidArgument) Variable value (input) of OP(fluid.layers.embedding) expected >= 0", "3.3.1"),
        (IMPORT_FAILS_ON_2_4, "3.3.1"),
    ],
)
def test_only_the_reporters_own_use_of_an_api_holds_an_upgrade_back(text, upgrade):
    assert upgrade_for(Machine(read_report("", f"paddlepaddle 2.3.2\n```\n{text}\n```"))) == upgrade
