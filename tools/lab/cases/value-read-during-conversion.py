# paddle: 3.3.1
"""Exports a model whose forward turns a tensor into a list. The fix does that outside the model."""

import sys

import paddle

FIXED = "--fixed" in sys.argv


class Classifier(paddle.nn.Linear):
    def forward(self, x):
        labels = paddle.matmul(x, self.weight).argmax(-1)
        if not FIXED:
            labels = labels.tolist()
        return labels


paddle.jit.save(Classifier(4, 2), "model", [paddle.static.InputSpec([None, 4])])
print(paddle.jit.load("model")(paddle.ones([1, 4])).tolist())
