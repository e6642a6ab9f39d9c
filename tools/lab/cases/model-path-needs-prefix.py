# paddle: 2.6.2 3.3.1
"""Gives jit.load a file's name. The fix gives the prefix that the files share."""

import sys

import paddle

paddle.jit.save(paddle.nn.Linear(4, 2), "export/model", input_spec=[paddle.static.InputSpec([None, 4])])
paddle.jit.load("export/model" if "--fixed" in sys.argv else "export/model.pdiparams")
