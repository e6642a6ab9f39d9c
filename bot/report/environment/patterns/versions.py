"""Patterns for the versions of Paddle, Python and NVIDIA's software."""

from bot.report.environment.patterns.model import GAP, START, FactPattern, Weight, Wording

_END = r"(?:$|[^\d])"
_WHOLE = r"(?:$|[^\d.]|\.(?:$|\D)|(?:\.\d+)+)"

_PADDLE_NAME = (
    r"(?:pa?d+[le]{1,3} ?pa?[dle]{2,6}|paddle|飞[桨浆槳]|fluid)(?:[ _-]?(?:gpu|cpu|xpu|npu|dcu|rocm|框架|inference))?"
)
_PADDLE_WORD = rf"(?:^|[^a-z0-9/\\-]|^\W*-){_PADDLE_NAME}"
_RELEASE = r"[0-3]\.\d{1,2}(?:\.\d{1,2})?(?:[ .-]?(?:rc|alpha|beta)\.?\d?|[.-]?[ab]\d|\.dev\d*)?"
_PADDLE = (
    FactPattern(
        "paddle_version",
        Weight.SAID,
        Wording(
            "after a move",
            rf"(?i){_PADDLE_WORD}{GAP}(?:from|从)?{GAP}(?:{_RELEASE}{GAP})?(?:(?:升级?|更新|切?换)[到至成]|to |->|→)"
            rf"{GAP}(?:{_PADDLE_NAME}{GAP})?({_RELEASE}){_END}",
            "从paddle 2.4.2升级到2.6.0",
            "2.6.0",
        ),
        Wording(
            "name, then version",
            rf"(?i){_PADDLE_WORD}(?:和paddle\w+)?{GAP}(?:{_PADDLE_NAME}{GAP})?"
            rf"(?:(?:[cg]pu|conda|pip|linux|windows){GAP})*({_RELEASE}|develop|dev\b){_END}",
            "飞桨版本为 GPU 2.4",
            "2.4",
        ),
        Wording(
            "version, then name",
            rf"(?i)(?:^|[^\w.])v?({_RELEASE}|develop)(?:版本?|分支)的?\s*(?:(?:paddle)+(?:$|[^a-z])|飞桨)",
            "用的是2.5.2版本的paddle",
            "2.5.2",
        ),
        Wording("the framework", rf"(?i)框架{GAP}({_RELEASE}){_END}", "框架版本 2.3.1", "2.3.1"),
    ),
    FactPattern(
        "paddle_version",
        Weight.COMMAND,
        Wording(
            "wheel or image",
            rf"(?i)\bpaddlepaddle(?:[_-]gpu)?(?:==|-|/padd\w*:)({_RELEASE}){_END}",
            "docker pull paddlepaddle/paddle:2.6.1",
            "2.6.1",
        ),
    ),
    FactPattern(
        "paddle_version",
        Weight.SHOWN,
        Wording(
            "printed by the run",
            rf"(?i)(?:train with paddle|INFO: Using paddlepaddle|paddle\.__version__\)?:?)"
            rf" '?({_RELEASE}|develop){_END}",
            "ppocr INFO: train with paddle 2.5.1 and device Place(cpu)",
            "2.5.1",
        ),
    ),
    FactPattern(
        "paddle_version",
        Weight.FIELD,
        Wording("summary_env.py", rf"(?i)\bpaddle version ?: ({_RELEASE}){_END}", "Paddle version: 3.0.0", "3.0.0"),
    ),
    FactPattern(
        "paddle_version",
        Weight.HINTED,
        Wording(
            "a branch with no name that is being built",
            r"(?i)(?:^|[\p{Han}\s])(develop) ?(?:分支|版|branch).*(?:编|build|compil)",
            "用的develop分支，编译不过",
            "develop",
        ),
    ),
)

_PYTHON_RELEASE = r"(2\.[67]|3\.(?:1\d|[4-9]))"
_PYTHON = (
    FactPattern(
        "python_version",
        Weight.SAID,
        Wording("name, then version", rf"(?i){START}py(?:thon)?(?:3 )?{GAP}{_PYTHON_RELEASE}{_END}", "py3.8", "3.8"),
    ),
    FactPattern(
        "python_version",
        Weight.SHOWN,
        Wording(
            "library folder",
            rf"(?i)[/\\]lib(?:64)?[/\\]python{_PYTHON_RELEASE}[/\\]",
            "/usr/lib/python3.7/os.py",
            "3.7",
        ),
        # Windows' installer names the folder; an environment's name proves nothing.
        Wording(
            "Windows installer",
            r"(?i)(?:^|[^s])[/\\]+python-?([23]\d{1,2})(?:-32|-64|_64)?[/\\]+(?:lib[/\\]+[^p]|site-)",
            "C:\\Python310\\lib\\os.py",
            "3.10",
        ),
        Wording(
            "Microsoft Store",
            r"PythonSoftwareFoundation\.Python\.(3\.\d+)",
            "C:\\Packages\\PythonSoftwareFoundation.Python.3.11_x",
            "3.11",
        ),
    ),
    FactPattern(
        "python_version",
        Weight.FIELD,
        Wording("the shell's banner", rf"^Python {_PYTHON_RELEASE}\.\d+ [(|]", "Python 3.9.7 (default)", "3.9"),
    ),
    FactPattern(
        "python_version",
        Weight.COMMAND,
        Wording(
            "command",
            rf"(?:PY_VERSION=|\bpython=|(?:^|\s|bin/)python|FROM python:){_PYTHON_RELEASE}{_END}",
            "cmake .. -DPY_VERSION=3.10",
            "3.10",
        ),
    ),
    FactPattern(
        "python_version",
        Weight.HINTED,
        Wording("ABI tag", r"(?:-cp|cpython-|\.cp)([23]\d{1,2})m?[-/\\]", "lap-0.4-cp38-none-any.whl", "3.8"),
    ),
)

_CUDA_RELEASE = r"((?:1[0-3]|[7-9])(?:\.\d)?)"
_CUDNN_RELEASE = r"([5-9](?:\.\d{1,2})?)"
_NVIDIA = (
    FactPattern(
        "cuda_version",
        Weight.SAID,
        Wording(
            "name, then version",
            rf"(?i){START}cuda(?: ?toolkit| ?工具包|/cudnn| runtime)?{GAP}{_CUDA_RELEASE}{_WHOLE}",
            "cuda toolkit 11.8",
            "11.8",
        ),
    ),
    FactPattern(
        "cuda_version",
        Weight.SHOWN,
        Wording(
            "Paddle's start-up line", rf"Runtime API Version: {_CUDA_RELEASE}", "Runtime API Version: 11.2", "11.2"
        ),
    ),
    FactPattern(
        "cuda_version",
        Weight.FIELD,
        Wording(
            "nvcc", rf"Cuda compilation tools, release {_CUDA_RELEASE}", "Cuda compilation tools, release 12.1", "12.1"
        ),
    ),
    FactPattern(
        "cuda_version",
        Weight.COMMAND,
        Wording(
            "package, image or folder",
            r"(?i)(?:cudatoolkit=+|-cuda|nvidia/cuda:|/cuda-|CUDA[\\/]+v)(\d{1,2}\.\d)",
            "ls /usr/local/cuda-10.2",
            "10.2",
        ),
    ),
    FactPattern(
        "cudnn_version",
        Weight.SAID,
        Wording(
            "name, then version",
            rf"(?i)(?:{START}|lib)cu(?:dnn|ddn|dn|nn)(?:\.so\.)?{GAP}{_CUDNN_RELEASE}{_WHOLE}",
            "cudnn7.6.5",
            "7.6",
        ),
        Wording(
            "after CUDA",
            rf"(?i)cuda/cudnn{GAP}[\d.]+ ?[/ ,] ?v?{_CUDNN_RELEASE}{_WHOLE}",
            "CUDA/cuDNN: 11.2/8.2",
            "8.2",
        ),
    ),
    FactPattern(
        "cudnn_version",
        Weight.SHOWN,
        Wording(
            "Paddle's start-up line",
            rf"(?:device: \d+, cuDNN Version:|CUDNN version in your machine is) {_CUDNN_RELEASE}",
            "device: 0, cuDNN Version: 8.9.",
            "8.9",
        ),
    ),
    FactPattern(
        "cudnn_version",
        Weight.COMMAND,
        Wording(
            "image or archive",
            rf"(?:-cudnn|cudnn-(?:linux|windows)-x86_64-){_CUDNN_RELEASE}{_WHOLE}",
            "gpu-cudnn8.6-trt8.5",
            "8.6",
        ),
    ),
    FactPattern(
        "driver_version",
        Weight.FIELD,
        Wording(
            "name, then version", rf"(?i)(?:driver|驱动){GAP}([3-6]\d\d(?:\.\d+){{1,2}})", "驱动版本 535.104", "535.104"
        ),
    ),
    FactPattern(
        "driver_cuda_version",
        Weight.SHOWN,
        Wording(
            "Paddle's start-up line, or nvidia-smi",
            rf"(?:Driver API Version:|Driver Version: ?[\d.]+[\s|]+CUDA Version:) ?{_CUDA_RELEASE}",
            "Driver API Version: 12.2",
            "12.2",
        ),
    ),
    FactPattern(
        "compute_capability",
        Weight.SHOWN,
        Wording(
            "Paddle's start-up line",
            r"device: \d+, (?:GPU Compute|CUDA) Capability: (\d+\.?\d)",
            "device: 0, CUDA Capability: 70",
            "7.0",
        ),
    ),
)

PATTERNS = (*_PADDLE, *_PYTHON, *_NVIDIA)
