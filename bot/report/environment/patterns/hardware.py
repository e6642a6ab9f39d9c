"""Patterns for the processor's architecture, and for devices other than an ordinary CPU or NVIDIA card."""

from bot.report.environment.patterns.model import START, FactPattern, Weight, Wording

_END = r"(?:$|[^a-z/\\_])"
# Not in quotes, as in a list of the devices that a script accepts.
_WORD = r"(?:^|[^\w/\\'\"-])"
_APPLE_CHIP = r"m[1-5](?: ?(?:pro|max|ultra))?"


def _plugin(device: str, names: str, example: str) -> tuple[FactPattern, ...]:
    """The patterns for a device that Paddle knows by this name, and whose maker and chips have `names`."""
    return (
        FactPattern(
            "device",
            Weight.SAID,
            Wording("maker or chip", rf"(?i){names}", example),
            Wording("Paddle's name", rf"(?i){_WORD}{device}{_END}", f"在{device}上训练"),
            value=device,
        ),
        FactPattern(
            "device",
            Weight.COMMAND,
            Wording(
                "option", rf"(?i)device[=( ]+['\"]?{device}\b|(?:use|with)_{device}=(?:true|on)", f"--device {device}"
            ),
            Wording("package", rf"(?i)paddle(?:paddle|[-_]custom)[-_]{device}", f"paddle-custom-{device}"),
            value=device,
        ),
        FactPattern(
            "device",
            Weight.SHOWN,
            Wording(
                "place", rf"Place\({device}:\d|libpaddle-custom-{device}|/backends/{device}/", f"Place({device}:0)"
            ),
            value=device,
        ),
    )


_DEVICES = (
    *_plugin("npu", rf"[昇升]腾|{START}(?:ascend|cann|atlas ?\d{{3}}i?){_END}|\b(?:910[abc]|310[bp])\d?\b", "昇腾910"),
    *_plugin("xpu", r"昆仑|kunlun|\b(?:p800|r[23]00)\b", "昆仑芯"),
    *_plugin("dcu", rf"{START}rocm{_END}|海光 ?[kz]100", "ROCm 4.0"),
    *_plugin("mlu", r"寒武纪|cambricon", "寒武纪"),
    *_plugin("gcu", r"燧原|enflame", "燧原 S60"),
    *_plugin("iluvatar", r"天数智芯|天垓|智铠", "天数智芯"),
    *_plugin("metax", r"沐曦", "沐曦 C500"),
    FactPattern(
        "device",
        Weight.COMMAND,
        Wording("CANN", r"/usr/local/Ascend/|\bACL error|\blibatb\.so", "ls /usr/local/Ascend/"),
        value="npu",
    ),
    FactPattern(
        "device",
        Weight.SAID,
        Wording(
            "name",
            rf"(?i){START}(?:jes?t?son ?(?:nano|nx|tx|agx|orin|xavier)|jetson|jet ?pack|xavier ?nx|agx|orin|tx2){_END}",
            "Jetson Nano",
        ),
        value="jetson",
    ),
    FactPattern(
        "device",
        Weight.COMMAND,
        Wording("option or folder", r"(?:BUILD_ON|WITH_NV)_JETSON=ON|-linux-gnu/tegra/", "-DBUILD_ON_JETSON=ON"),
        value="jetson",
    ),
    FactPattern(
        "device",
        Weight.SAID,
        Wording("Mac, then chip", rf"(?i)(?:mac|apple|苹果)[\w .(]{{0,16}}?{_APPLE_CHIP}\b", "MacBook Pro M2"),
        Wording("chip, then Mac", rf"(?i)\b{_APPLE_CHIP} ?的? ?(?:mac|芯片|chip|处理器)", "M1芯片"),
        Wording("name", r"(?i)apple silicon|mac ?osx? arm", "Apple silicon"),
        value="apple-silicon",
    ),
    FactPattern(
        "device",
        Weight.COMMAND,
        Wording("folder or platform tag", r"/opt/homebrew/|macosx[-_][\d._]+[-_]arm64", "ls /opt/homebrew/lib"),
        value="apple-silicon",
    ),
    FactPattern(
        "device",
        Weight.SAID,
        Wording("name", rf"(?i)瑞芯微|{START}(?:rockchip|rk ?(?:3[35]\d\w|1808)|rv11\d\d|rknpu)", "RK3588"),
        value="rockchip",
    ),
    FactPattern(
        "device",
        Weight.SAID,
        Wording("name", rf"(?i)算能|{START}(?:sophgo|bm168\d)", "BM1684X"),
        value="sophgo",
    ),
)

_ARCHITECTURES = (
    FactPattern(
        "architecture",
        Weight.SAID,
        Wording("name", rf"(?i){START}(?:aarch64|arm ?(?:64|v8)|arm ?(?:架构|服务器|机器|cpu|linux))", "ARMv8"),
        Wording("chip or board", r"(?i)鲲鹏|飞腾|树莓派|kunpeng|phytium|raspberry|graviton", "鲲鹏920"),
        value="arm64",
    ),
    FactPattern(
        "architecture",
        Weight.COMMAND,
        Wording("platform tag", r"aarch64-linux|[-_]aarch64\b|[-_]arm64\.whl", "ls /usr/lib/aarch64-linux-gnu"),
        value="arm64",
    ),
    FactPattern(
        "architecture",
        Weight.SAID,
        Wording("name", rf"(?i){START}(?:x86|x64|amd64)", "Linux x64"),
        Wording("chip", r"(?i)\b(?:xeon|ryzen|epyc|intel(?:\(r\))? (?:core|mac|cpu|i[3579]))|osx? intel", "Xeon 6148"),
        value="x86_64",
    ),
    FactPattern(
        "architecture",
        Weight.COMMAND,
        Wording("platform tag", r"x86_64-linux|[-_]x86_64\b|win_amd64", "ls /usr/lib/x86_64-linux-gnu"),
        value="x86_64",
    ),
)

PATTERNS = (*_DEVICES, *_ARCHITECTURES)
