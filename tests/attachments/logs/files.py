"""A log, saved in each way that people attach one."""

import gzip
import io
import json
import tarfile
import zipfile

LOG = """Traceback (most recent call last):
  File "/home/用户/train.py", line 6, in <module>
    out = layer(x)
RuntimeError: (PreconditionNotMet) holder_ should not be null. Tensor holds no memory.
"""


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz", compresslevel=1) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def docker(log):
    lines = ({"log": line, "stream": "stderr", "time": "2024-01-02T10:00:00Z"} for line in log.splitlines(True))
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()


def notebook(*outputs):
    cells = [
        {"cell_type": "markdown", "source": ["# ValueError: only a heading"]},
        {"cell_type": "code", "source": ["import paddle\n", "train()"], "outputs": outputs},
    ]
    return json.dumps({"metadata": {"accelerator": "GPU"}, "cells": cells, "nbformat": 4}, indent=1).encode()


PICTURE_OUTPUT = {"output_type": "display_data", "data": {"image/png": "A" * 600_000}}
SAVED = {
    "train.log": LOG.encode(),
    "windows.txt": LOG.replace("\n", "\r\n").encode("gb18030"),
    "powershell.txt": LOG.encode("utf-16"),
    "train.log.gz": gzip.compress(LOG.encode()),
    "logs.zip": zipped({"model.onnx": bytes(99), "__MACOSX/._a.log": "x", "empty.log": "", "日志/workerlog.0": LOG}),
    "logs.tar.gz": tarred({"train.py": b"raise OSError('no')", "core.log": bytes(99), "nohup.out": LOG.encode()}),
    "abc-json.log": docker(LOG),
    "docker.log.gz": gzip.compress(docker(LOG)),
    "run.ipynb": notebook(PICTURE_OUTPUT, {"output_type": "stream", "text": LOG.splitlines(True)}),
    "run.ipynb.txt": notebook({"output_type": "error", "traceback": f"\x1b[0;31m{LOG}\x1b[0m".splitlines()}),
    "appended.log": "开始训练\r\n".encode() + LOG.encode("utf-16-le"),
    "appended-to.log": LOG.encode() + "step 1, loss 0.5\r\n".encode("utf-16-le") * 99,
    "pip.debug": LOG.encode(),
    "error.md": LOG.encode(),
}

STEPS = "[train] epoch 1, step 20, loss 0.51234, lr 0.001, 35.2 samples/s\n"
ECHO = """Traceback (most recent call last):
  File "/home/user/train.py", line 9, in <module>
    loss.backward()
OSError: (External) NCCL error(6), remote process exited or there was a network error.
"""


def launch(root=LOG, echo=ECHO, rank=41):
    """The logs of 64 workers, one of which failed and brought down the others."""
    return {f"log/workerlog.{each}": (STEPS * 3 + (root if each == rank else echo)).encode() for each in range(64)}
