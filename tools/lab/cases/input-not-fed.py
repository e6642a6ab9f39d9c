# paddle: 1.8.5 3.3.1
"""Feeds one of a program's two inputs. The fix feeds both."""

import sys

import numpy as np
import paddle

if paddle.__version__.startswith("1."):
    static, scale = paddle.fluid, paddle.fluid.layers.scale
else:
    paddle.enable_static()
    static, scale = paddle.static, paddle.scale

image = static.data("image", [None, 4], "float32")
mask = static.data("mask", [None, 4], "float32")
out = image + scale(mask, 2.0)

feed = {"image": np.ones((2, 4), "float32")}
if "--fixed" in sys.argv:
    feed["mask"] = np.ones((2, 4), "float32")
static.Executor(static.cpu_places(1)[0]).run(feed=feed, fetch_list=[out])
