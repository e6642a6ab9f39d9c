"""Environment facts, as people write them and as they mislead."""

import pytest

from bot.report.environment.gpus import capability_of
from bot.report.reader import read_report

ERROR = "\n\nValueError: something broke"


def environment(text):
    return read_report("", text + ERROR).environment


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("显卡是tesla v100 (32G)", "V100"),
        ("GPU-TeslaP100", "P100"),
        ("本地K40机器", "K40"),
        ("Tesla K40m", "K40"),
        ("卡是2080ti", "RTX 2080 Ti"),
        ("NVIDIA GeForce RTX 4060 Laptop GPU", "RTX 4060"),
        ("rtx4070TiSuper", "RTX 4070 Ti Super"),
        ("ＲＴＸ３０９０上训练", "RTX 3090"),
        ("在3090上训练", "RTX 3090"),
        ("GPU: GTX1660S", "GTX 1660 Super"),
        ("GPU：k-40", "K40"),
        ("显卡750Ti", "GTX 750 Ti"),
        ("显卡3060laptop", "RTX 3060"),
        ("A small batch is fine on my Titan V", "TITAN V"),
        ("GPU上训练了960步", None),
        ("和 #4050 一样", None),
        ("GPU 上跑，区域是 0 680 1920 1080", None),
        ("显卡(V100) 单机", "V100"),
        ("输出是 4277.65,5050.55", None),
        ("样本是 A09:0 A10:26797 A11:0", None),
        ("gtx 950m", "GTX 950M"),
        ("TiTanxp x 4", "TITAN Xp"),
        ("GPU: 8xA100", "A100"),
        ("4*V100", "V100"),
        ("显卡 A6000", "RTX A6000"),
        ("GPU: MX150", "MX150"),
        ("GPU 0: NVIDIA A800-SXM4-80GB", "A800"),
        ("|   0  Tesla T4   On   | 00000000:01:00.0 Off |  0 |", "T4"),
        ("V100上正常，换到A100就报错", "A100"),
        ("It works on a 3090 but fails on an H100", "H100"),
        ("|   0  GeForce RTX 208...  Off  | 00000000:5A:00.0 Off |  N/A |", None),
        ("图片大小是1920x1080，用GPU训练", None),
        ("数据集有3090张图片", None),
        ("The neck's outputs are P3, P4 and P5", None),
        ("[INFO] epoch 3, step 4090, loss 0.2", None),
        ("见 https://example.com/v100/setup", None),
    ],
)
def test_gpu_model(text, model):
    assert environment(text).gpu_model == model


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("单机单卡", "single"),
        ("gpu:p40单颗", "single"),
        ("單卡訓練", "single"),
        ("on a single GPU", "single"),
        ("export CUDA_VISIBLE_DEVICES=1", "single"),
        ("1）单机/多机，单卡/多卡：单机多卡", "multi"),
        ("用八卡训练", "multi"),
        ("用launch两卡跑", "multi"),
        ("两张3090", "multi"),
        ("GPU: V100*4", "multi"),
        ("training on four GPUs", "multi"),
        ('python -m paddle.distributed.launch --gpus "0,1" train.py', "multi"),
        ("单卡没问题，多卡就报错", "multi"),
        ("多卡正常，单卡反而报错", "single"),
        ("服务器有8张卡，我只用了单卡", "single"),
        ("1）单机/多机，单卡/多卡", None),
        ("Nvidia driver List:\nGPU 0: Tesla T4\nGPU 1: Tesla T4", None),
        ("PaddlePaddle works well on 8 GPUs.", None),
        ("docker run --gpus all -it image", None),
        ("跑到epoch 2卡住了", None),
        ("指定第2张卡", None),
        ("batch_size: 8 # default 8 gpus", None),
        ("用 --gpus 0运行", "single"),
    ],
)
def test_cards(text, cards):
    assert environment(text).cards == cards


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ("paddlepaddle-gpu==2.4.2.post112", "2.4.2"),
        ("飞桨版本为：2.4", "2.4"),
        ("Paddle version: 3.0.0-beta1", "3.0.0b1"),
        ("Paddle version: 0.0.0", "develop"),
        ("用的是2.5.2版本的paddle", "2.5.2"),
        ("paddlepaddle_gpu-2.6.1.post120-cp310-cp310-linux_x86_64.whl", "2.6.1"),
        ("Name: paddleocr\nVersion: 3.3.0\nName: paddlepaddle\nVersion: 3.2.0", "3.2.0"),
        ("- 版本号/Version：Paddle：2.2  PaddleOCR：2.4", "2.2"),
        ("1. 请提供您使用的PaddlePaddle和PaddleX的版本号\n2.4.1", "2.4.1"),
        (">>> paddle.__version__\n'2.6.0'", "2.6.0"),
        ("paddle 2.5.2 works, but paddle 2.6.1 crashes", "2.6.1"),
        ("paddle2.3可以跑，升级到paddle2.4就报错", "2.4"),
        ("paddle 2.6 一跑就报错\n\npip install paddlepaddle==2.6.2", "2.6.2"),
        ("从paddle 2.4.2升级到2.6.0之后报错", "2.6.0"),
        ("I upgraded PaddlePaddle from 2.5.2 to 3.0.0", "3.0.0"),
        ("PaddlePaddle版本：（如PaddlePaddle 2.1.0）paddlepaddle-gpu@2.3.1", "2.3.1"),
        ("PaddlePaddle version: (e.g. PaddlePaddle 2.1.0)", None),
        ("pip install paddle==1.0.2\npip install paddlepaddle==2.1.1", "2.1.1"),
        ("paddlepaddle版本：conda Linux CPU 2.1.0", "2.1.0"),
        ("paddlepadedle版本：GPU版 2.6", "2.6"),
        ("| name | version |\n|---|---|\n| PaddlePaddle | 3.0.0 |", "3.0.0"),
        ("环境：paddle 3.0.0\n降级到paddle 2.6.2也一样", "3.0.0"),
        ("- 版本号/Version：Paddle：  PaddleOCR：2.7", None),
        ("x2paddle 1.6.0\npaddle2onnx 1.0.9\npaddle-bfloat 0.1.7", None),
        ("1）PaddlePaddle版本：请提供您的PaddlePaddle版本号，例如1.1或CommitID", None),
        ("有人建议用paddle 2.5.2", None),
        ('File "/opt/envs/paddle2.1/lib/a.py", line 1, in f', None),
        ("Paddle version: N/A", None),
        ("PaddleOCR的develop分支", None),
        ("git clone 默认是 develop分支", None),
        ("PaddlePaddle 2.61", "2.6.1"),
        ("--   Paddle Inference version  : 2.5.2", None),
        ("paddle 安装的是2.1.3", "2.1.3"),
        ("(paddle2.3) D:\\ocr>python train.py", None),
    ],
)
def test_paddle_version(text, version):
    assert environment(text).paddle_version == version


@pytest.mark.parametrize(
    ("text", "cuda", "cudnn", "driver_cuda"),
    [
        ("cuda9.0+cudnn7.3.1", "9.0", "7.3", None),
        ("CUDA version: 10.1.243\ncuDNN version: None.None.None", "10.1", None, None),
        ("4. 请问您使用的CUDA/cuDNN的版本号是？\n11.2/8.2", "11.2", "8.2", None),
        ("image: paddle:2.6.1-gpu-cuda12.0-cudnn8.9-trt8.6", "12.0", "8.9", None),
        ("| NVIDIA-SMI 535.54   Driver Version: 535.54   CUDA Version: 12.2  |", None, None, "12.2"),
        ("nvidia-smi显示cuda 12.4，装的是cuda 11.8", "11.8", None, "12.4"),
        ("Nvidia driver 535.104, CUDA 11.8", "11.8", None, None),
        (
            "W0101 10:00:00.0 1 gpu_resources.cc:119] Please NOTE: device: 0, GPU Compute Capability: 8.6, "
            "Driver API Version: 12.2, Runtime API Version: 11.8",
            "11.8",
            None,
            "12.2",
        ),
        ('paddle.set_device("cuda:7")', None, None, None),
        ("遇到 CUDA 719 错误", None, None, None),
    ],
)
def test_cuda(text, cuda, cudnn, driver_cuda):
    found = environment(text)
    assert (found.cuda_version, found.cudnn_version, found.driver_cuda_version) == (cuda, cudnn, driver_cuda)


@pytest.mark.parametrize(
    ("text", "python", "system"),
    [
        ("win10 + python3.8.5", "3.8", "windows"),
        ("操作系统信息：windows", None, "windows"),
        ("  - Windows: set PATH by `set PATH=XXX`\nSystem: Ubuntu", None, "linux"),
        ("ununtu20上装的", None, "linux"),
        ("MacBook M2, Python 3.11", "3.11", "macos"),
        ('File "/opt/conda/envs/python35-paddle120-env/lib/python3.7/os.py", line 1, in f', "3.7", "linux"),
        ('File "C:\\Python310\\lib\\os.py", line 1, in f', "3.10", "windows"),
        ('File "D:\\anaconda\\envs\\python38\\lib\\os.py", line 1, in f', None, "windows"),
        ('Python 3.9\nFile "/Users/a/lib/python3.12/os.py", line 1, in f', "3.12", "macos"),
        ("4）系统环境：请您描述系统类型、版本，例如Mac OS 10.14，Python版本", None, None),
        ("2. 请提供您使用的操作系统信息，如Linux/Windows/MacOS", None, None),
        ("Error: bad value at (/home/teamcity/work/paddle/fluid/op.cc:12)", None, None),
        ("windows上正常，linux上报错", None, "linux"),
        ("数据在 /mnt/work 下面", None, "linux"),
        ('if system == "windows":', None, None),
    ],
)
def test_python_and_system(text, python, system):
    found = environment(text)
    assert (found.python_version, found.os) == (python, system)


def test_a_suite_is_read_apart_from_the_framework():
    found = environment("paddlex 3.1.1\npaddleocr 3.1.0\npaddlepaddle 3.0.0")
    assert (found.suite, found.suite_version, found.paddle_version) == ("PaddleOCR", "3.1.0", "3.0.0")


def test_a_version_in_a_symptom_is_the_reporters_though_it_ends_in_a_question():
    report = read_report("坐标和旧版差很多", "升到paddle3.1后坐标偏了，该怎么改？")
    assert report.environment.paddle_version == "3.1"


def test_a_version_in_a_question_is_not_the_reporters():
    assert (
        read_report("什么时候支持python3.14？", "想问下 RTX 5090 要等到哪个版本").environment.model_dump(
            exclude_none=True
        )
        == {}
    )


def test_comments_fill_gaps_and_replace_nothing():
    found = read_report("", "paddle 2.6.1" + ERROR, ["paddle 3.0.0\ncuda 11.8"]).environment
    assert (found.paddle_version, found.cuda_version) == ("2.6.1", "11.8")


def test_our_advice_quoted_in_a_comment_is_not_a_fact():
    report = read_report("", ERROR, ["> 1. Upgrade to Paddle `3.3.1`.\n\nThanks, I will."])
    assert report.environment.paddle_version is None


def test_each_fact_keeps_its_line():
    assert read_report("", "你好\n显卡：V100" + ERROR).origins == {"gpu_model": "显卡：V100"}


def test_a_version_is_deduced_only_where_none_is_given():
    log = "PaddleCheckError: holder_ should not be null at [/paddle/paddle/fluid/framework/tensor.cc:23]"
    report = read_report("", log)
    deduced = report.deduced_paddle_version
    assert (report.environment.paddle_version, deduced.first, deduced.last) == (None, "1.6", "1.6")
    assert read_report("", "paddle 1.6.3\n" + log).deduced_paddle_version is None


@pytest.mark.parametrize(
    ("text", "model", "capability"),
    [
        ("GPU: NVIDIA TITAN X (Pascal)", "TITAN X (Pascal)", "6.1"),
        ("GeForce GTX TITAN X", "GTX TITAN X", "5.2"),
        ("显卡 Titan X", "TITAN X", None),
        ("NVIDIA RTX 4000 SFF Ada Generation", "RTX 4000 SFF Ada", "8.9"),
        ("GPU: NVIDIA A2", "A2", "8.6"),
        ("Quadro T2000", "Quadro T2000", "7.5"),
        ("RTX PRO 4500 Blackwell", "RTX PRO 4500", "12.0"),
        ("Atlas 800I A2，8 卡", None, None),
        ("GPU 上加了 L2 正则", None, None),
    ],
)
def test_a_cards_capability(text, model, capability):
    assert (environment(text).gpu_model, capability_of(model or "")) == (model, capability)


@pytest.mark.parametrize(
    ("text", "device"),
    [
        ("华为910B上训练", "npu"),
        ("RK3588 的 NPU", "rockchip"),
        ("Jetson Orin NX, JetPack 5.1", "jetson"),
        ("MacBook Air (M2)", "apple-silicon"),
        ("昆仑芯 P800", "xpu"),
        ("cmake .. -DWITH_XPU=OFF -DWITH_NPU=OFF", None),
        ("ValueError: The device must be a string which is like 'cpu', 'gpu', 'xpu' or 'npu'", None),
        ("GPU 上正常，昇腾上报错", "npu"),
        ("昇腾上正常，GPU 上报错", None),
    ],
)
def test_device(text, device):
    assert environment(text).device == device


@pytest.mark.parametrize(
    ("text", "product"),
    [
        ("C++ 部署时崩溃", "cpp"),
        ("已经装了 Microsoft Visual C++ 14.0", None),
        ("用 FastDeploy 的 C++ SDK", "fastdeploy"),
        ("用 FastDeploy 起服务\npython -m fastdeploy.entrypoints.openai.api_server", None),
        ('准备用 Paddle Lite，导出时报错\nFile "/v/site-packages/paddle/jit/api.py", line 1, in save', None),
        ("python -m paddle_serving_server.serve --model m", "serving"),
        ("npm i @paddlejs/paddlejs-core", "js"),
    ],
)
def test_product(text, product):
    assert environment(text).product == product


@pytest.mark.parametrize(
    ("text", "build", "cuda"),
    [
        ("paddlepaddle-gpu 2.6.1.post120", "gpu", "12.0"),
        ("paddlepaddle-gpu==1.8.5.post107", "gpu", None),
        (
            "pip install paddlepaddle-gpu==3.2.0 -i https://www.paddlepaddle.org.cn/packages/stable/cu126/",
            "gpu",
            "12.6",
        ),
        ("Paddle With CUDA: False", "cpu", None),
        ("paddlepaddle 2.6.1", None, None),
    ],
)
def test_the_build_of_paddle(text, build, cuda):
    found = environment(text)
    assert (found.paddle_build, found.wheel_cuda_version) == (build, cuda)


def test_the_version_of_a_fastdeploy_package_is_the_suites():
    found = environment("fastdeploy-gpu-python 1.0.7")
    assert (found.suite, found.suite_version) == ("FastDeploy", "1.0.7")
