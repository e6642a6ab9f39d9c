"""Patterns for what runs the model: which build of Paddle's Python package, or which other product."""

from bot.report.environment.patterns.model import START, FactPattern, Weight, Wording

# Two values of `product` that the report does not keep: both mean Paddle's Python package.
PYTHON = "python"
LLM_SERVER = "fastdeploy-2"

_COMPILED = r"(?:c\+\+|cpp|c#|golang|java)"

_PRODUCTS = (
    FactPattern(
        "product",
        Weight.SHOWN,
        Wording("frame", r"-packages[/\\]+paddle[/\\][\w/\\]+\.py", "site-packages/paddle/nn/layer/conv.py"),
        Wording("import", r"^\W*import paddle(?:$|[\s.,])", "import paddle"),
        value=PYTHON,
    ),
    FactPattern(
        "product",
        Weight.SHOWN,
        Wording(
            "module",
            r"fastdeploy[./](?:entrypoints|engine|worker|model_executor)\b|from fastdeploy import LLM",
            "python -m fastdeploy.entrypoints.openai.api_server",
        ),
        Wording("version", r"(?i)fastdeploy(?:[-_][gx]pu)?[\s:=v-]+2\.\d", "fastdeploy-gpu 2.1.0"),
        value=LLM_SERVER,
    ),
    FactPattern(
        "product",
        Weight.SHOWN,
        Wording(
            "Python", r"import fastdeploy|fastdeploy_main|\bfd\.(?:vision|text|Runtime)", "import fastdeploy as fd"
        ),
        Wording("C++", r"fastdeploy::|fastdeploy[/\\][\w/\\]+\.(?:cc|h)\b", '#include "fastdeploy/vision.h"'),
        value="fastdeploy",
    ),
    FactPattern("product", Weight.SAID, Wording("name", r"(?i)fast ?deploy", "用FastDeploy部署"), value="fastdeploy"),
    FactPattern(
        "product",
        Weight.SHOWN,
        Wording("module", r"paddle_serving_(?:server|client|app)\w*[./\\ ]", "python -m paddle_serving_server.serve"),
        value="serving",
    ),
    FactPattern(
        "product", Weight.SAID, Wording("name", r"(?i)paddle[ _-]?serving|pdserving", "Paddle Serving"), value="serving"
    ),
    FactPattern(
        "product",
        Weight.SHOWN,
        Wording(
            "library or source",
            r"paddle(?:::|\.)lite|paddle_light_api|paddle_lite_(?:jni|opt)|[Ll]ite/(?:core|api|kernels|operators)/",
            "paddle_lite_opt --model_dir=model",
        ),
        value="lite",
    ),
    FactPattern("product", Weight.SAID, Wording("name", r"(?i)paddle[ _-]?lite", "Paddle-Lite"), value="lite"),
    FactPattern(
        "product", Weight.SHOWN, Wording("package", r"@paddle-?js[\w-]*/", "@paddlejs/paddlejs-core"), value="js"
    ),
    FactPattern("product", Weight.SAID, Wording("name", r"(?i)paddle[ .-]?js\b", "Paddle.js"), value="js"),
    FactPattern(
        "product",
        Weight.COMMAND,
        Wording(
            "header, library or folder",
            r"paddle_inference(?:_api\.h|(?:_c)?\.(?:dll|lib|so|a)\b)|cpp_infer[/\\]|deploy[/\\]cpp\b|Sdcb\.Paddle",
            "cd deploy/cpp_infer/build",
        ),
        value="cpp",
    ),
    FactPattern(
        "product",
        Weight.SAID,
        Wording(
            "language, then use",
            rf"(?i){START}{_COMPILED}[ 版本的端下上中环境进行来做]{{0,4}}"
            r"(?:部署|推理|预测|调用|inference|deploy|api\b|demo|sdk)",
            "C++端部署",
        ),
        Wording("use, then language", rf"(?i)(?:inference|预测库|推理库)[ (的]*{_COMPILED}", "Paddle Inference C++"),
        value="cpp",
    ),
)

_BUILDS = (
    FactPattern(
        "paddle_build",
        Weight.SHOWN,
        Wording("printed by the run", r"Runtime API Version: |Paddle With CUDA: True", "Paddle With CUDA: True"),
        value="gpu",
    ),
    FactPattern(
        "paddle_build",
        Weight.SHOWN,
        Wording(
            "printed by the run",
            r"Paddle With CUDA: False|(?i:not compiled with (?:CUDA|GPU)|(?:using|installed) CPU (?:only )?version)",
            "Paddle With CUDA: False",
        ),
        value="cpu",
    ),
    FactPattern(
        "paddle_build",
        Weight.SAID,
        Wording("name", r"(?i)(?:paddle|飞桨)[ _-]?gpu|gpu ?版|gpu (?:version|build) of paddle", "paddlepaddle-gpu"),
        value="gpu",
    ),
    FactPattern(
        "paddle_build",
        Weight.SAID,
        Wording("name", r"(?i)(?:paddle|飞桨)[ _-]?cpu|cpu ?版|cpu (?:version|build) of paddle", "装的是CPU版"),
        Wording("row of a list", r"^paddlepaddle {2,}\d", "paddlepaddle    2.6.2"),
        value="cpu",
    ),
    FactPattern(
        "paddle_build",
        Weight.COMMAND,
        Wording("package or image", r"paddlepaddle[-_]gpu|/paddle:[\w.]+-gpu", "Collecting paddlepaddle-gpu"),
        value="gpu",
    ),
    FactPattern(
        "paddle_build",
        Weight.COMMAND,
        Wording("package", r"(?:install|requirement|Collecting) paddlepaddle(?:$|[=\s])", "pip install paddlepaddle"),
        value="cpu",
    ),
    FactPattern(
        "wheel_cuda_version",
        Weight.SHOWN,
        Wording("Paddle's start-up line", r"Runtime API Version: (\d+\.\d)", "Runtime API Version: 11.2", "11.2"),
    ),
    FactPattern(
        "wheel_cuda_version",
        Weight.COMMAND,
        # In 1.x, post107 meant CUDA 10 with cuDNN 7.
        Wording("suffix", r"\d\.post(10[0-2]|1[12]\d)\b", "paddlepaddle-gpu 2.4.2.post117", "11.7"),
        Wording("index", r"/(?:stable|nightly)/cu(1\d\d)\b", "-i packages/stable/cu126/", "12.6"),
        Wording("tag", r"paddlepaddle.gpu\W{1,3}[\d.]+\W{1,3}cu(1\d\d)\b", "paddlepaddle-gpu 3.2.0 (cu129)", "12.9"),
        Wording("image", r"/paddle:[\w.]+-gpu-cuda(\d+\.\d)", "paddlepaddle/paddle:2.6.1-gpu-cuda12.0", "12.0"),
    ),
)

PATTERNS = (*_PRODUCTS, *_BUILDS)
