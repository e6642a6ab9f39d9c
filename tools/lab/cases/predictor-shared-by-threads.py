# paddle: 2.6.2
"""Two threads serve requests with one predictor, as PaddleOCR 2.x does. The fix is a lock around each request."""

import contextlib
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import paddle
from paddle import inference

paddle.jit.save(paddle.nn.Linear(4, 2), "model/inference", [paddle.static.InputSpec([None, 4])])
config = inference.Config("model/inference.pdmodel", "model/inference.pdiparams")
config.disable_glog_info()
predictor = inference.create_predictor(config)

lock = threading.Lock() if "--fixed" in sys.argv else contextlib.nullcontext()
# These two only make the threads meet at the same point in each run.
first_ran, second_done = threading.Event(), threading.Event()


def predict(first):
    if not first:
        first_ran.wait()
    with lock:
        predictor.get_input_handle(predictor.get_input_names()[0]).copy_from_cpu(np.ones((1, 4), "float32"))
        output = predictor.get_output_handle(predictor.get_output_names()[0])
        predictor.run()
        if first:
            first_ran.set()
            second_done.wait(3)
        result = output.copy_to_cpu()
        predictor.try_shrink_memory()
        second_done.set()
        return result


with ThreadPoolExecutor(2) as pool:
    print(list(pool.map(predict, [True, False])))
