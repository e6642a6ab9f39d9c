"""Our OCR against one well-tuned call of rapidocr: time and peak memory on the same drawn screenshots."""

import os
import pickle
import resource
import subprocess
import sys
import time

from tools.benchmarks.measure import show

PICTURES = 6
# The same models do most of the work on both sides, so the times should be about level.
TARGETS = [("time", "s", 1.2), ("CPU time", "s", 1.2), ("peak memory", "MB", 0.8)]
# The cheapest settings that read as well as any: no turning of lines, a reduced copy to find them, and no padded batch.
TUNED = {
    "Global.log_level": "error",
    "Global.use_cls": False,
    "Global.max_side_len": 2600,
    "Det.limit_type": "max",
    "Det.limit_side_len": 960,
    "Rec.rec_batch_num": 1,
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.inter_op_num_threads": 1,
}


def ours(pictures):
    """Through the real process, from its start to its end."""
    from bot.attachments.ocr.ocr import Ocr

    with Ocr(seconds=300) as ocr:
        return [ocr.read(picture).text for picture in pictures]


def tuned(pictures):
    from rapidocr import RapidOCR

    engine = RapidOCR(params=TUNED)
    return [engine(picture).txts for picture in pictures]


def _run_here(name):
    pictures = pickle.load(sys.stdin.buffer)
    start = time.perf_counter()
    assert all({"ours": ours, "tuned": tuned}[name](pictures))
    seconds = time.perf_counter() - start
    own, child = resource.getrusage(resource.RUSAGE_SELF), resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = sum(usage.ru_utime + usage.ru_stime for usage in (own, child))
    megabytes = max(own.ru_maxrss, child.ru_maxrss) / 2 ** (20 if sys.platform == "darwin" else 10)
    print(seconds, cpu, megabytes)


def _measure(name, pictures):
    """Seconds, CPU seconds and peak megabytes, in a new process, loading the models included."""
    command = [sys.executable, "-m", "tools.benchmarks.screenshots", name]
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    return map(float, subprocess.check_output(command, input=pickle.dumps(pictures), env=environment).split())


def main():
    from tests.attachments.ocr.needs import missing

    if missing():
        sys.exit(f"The screenshot benchmark {missing()}")
    from tests.attachments.ocr.samples import samples

    screens = [sample for sample in samples("held-out") if "Traceback" in sample.text]
    pictures = [sample.picture() for sample in screens[:: len(screens) // PICTURES][:PICTURES]]
    figures = zip(TARGETS, _measure("ours", pictures), _measure("tuned", pictures), strict=True)
    for (name, unit, target), our, their in figures:
        figure = f"OCR {name}, ours / rapidocr's, tuned ({our:.1f} / {their:.1f} {unit})"
        show(figure, our / their, f"<= {target}", our / their <= target)


if __name__ == "__main__":
    _run_here(sys.argv[1]) if sys.argv[1:] else main()
