"""Patterns for whether a run used one card or several."""

from bot.report.environment.patterns.model import FactPattern, Weight, Wording

_MANY = r"(?:(?:^|[^\d.a-z第])(?:[2-9]|[1-9]\d)|(?:^|[^第])[两兩双雙二三四五六七八多])"
_CARD = r"(?:[显顯]?卡|gpu)"
_MODEL = r"(?:(?:nvidia|tesla|geforce) )*(?:[rg]tx ?)?(?:[vpahtlk]\d{1,3}|[1-5]0[5-9]0(?: ?ti)?|titan ?\w*)"
_DEVICES = r"(?:--(?:selected_)?gpus|--devices?|Global\.device|VISIBLE_DEVICES(?:['\"]\])?)\s*[= ]\s*['\"]?(?:gpu:)?"

PATTERNS = (
    FactPattern(
        "cards",
        Weight.SAID,
        Wording(
            "Chinese count", rf"(?i){_MANY} ?(?:[张張块塊个個] ?(?:{_CARD}|{_MODEL})|卡(?:$|[^住死在顿]))", "用八卡训练"
        ),
        Wording(
            "several",
            r"(?i)[多双] ?(?:gpu|显卡)|多[机機](?:多|单|训|分|$)|\bmulti(?:ple)?[ -]?(?:gpu|card|node)",
            "multi-GPU training",
        ),
        Wording(
            "English count",
            rf"(?i)(?:^|[\s(])(?:[2-9]|[1-9]\d|two|three|four|eight)[ -](?:gpus?|cards|{_MODEL}(?:s| gpus| cards))\b",
            "on four GPUs",
        ),
        Wording("model times count", rf"(?i)\b{_MODEL}(?:[ -]?\(?\d\dgb?\)?)? ?[x×*] ?(?:[2-9]|16)\b", "V100*4"),
        Wording("count times model", rf"(?i)(?:^|[^\w.])(?:[2-9]|16) ?[x×*] ?{_MODEL}\b", "8xA100"),
        value="multi",
    ),
    FactPattern(
        "cards",
        Weight.SAID,
        Wording(
            "Chinese single", rf"(?i)[单單][张張块个颗]?\s?(?:{_CARD}|{_MODEL})|{_MODEL} ?[单一1][张块颗]", "单机单卡"
        ),
        Wording(
            "Chinese count of one", rf"(?i)(?:^|[^\d第每另哪那这])[一1] ?[张張块塊] ?(?:{_CARD}|{_MODEL})", "只用一张卡"
        ),
        Wording(
            "English single",
            rf"(?i)\b(?:single|one)[ -](?:gpu|card|device|{_MODEL}\b)"
            rf"|\b{_MODEL}(?: ?\d\dgb?)? ?[x×*] ?1\b|\b1 ?[x×*] ?{_MODEL}\b",
            "on a single GPU",
        ),
        value="single",
    ),
    FactPattern(
        "cards",
        Weight.COMMAND,
        Wording("list of devices", rf"{_DEVICES}\d+ ?, ?\d", "export CUDA_VISIBLE_DEVICES=0,1"),
        Wording(
            "degree of parallelism",
            r"tensor[-_]parallel[-_](?:size|degree)[= ]+[2-9]|nproc_per_node[= ][2-9]",
            "--tensor-parallel-size 4",
        ),
        value="multi",
    ),
    FactPattern(
        "cards",
        Weight.COMMAND,
        Wording("one device", rf"{_DEVICES}\d(?:$|[\s'\";`\p{{Han}}])", "export CUDA_VISIBLE_DEVICES=1"),
        value="single",
    ),
    FactPattern(
        "cards",
        Weight.SHOWN,
        Wording(
            "ParallelExecutor",
            r"(?:CUDAPlace, which is used in ParallelExecutor, is|Out of all) (?:[2-9]|\d\d)",
            "The number of CUDAPlace, which is used in ParallelExecutor, is 4.",
        ),
        Wording("the launcher's devices", r"LAUNCH INFO .* devices: \d+,\d", "LAUNCH INFO 2024-01-01 devices: 0,1"),
        Wording(
            "ranks",
            r"\b(?:nranks|world_size|PADDLE_TRAINERS_NUM)\W{1,4}[2-9]\b|workerlog\.[1-9]",
            "see log/workerlog.3",
        ),
        value="multi",
    ),
    FactPattern(
        "cards",
        Weight.SHOWN,
        Wording(
            "ParallelExecutor",
            r"CUDAPlace, which is used in ParallelExecutor, is 1\b",
            "The number of CUDAPlace, which is used in ParallelExecutor, is 1.",
        ),
        value="single",
    ),
)
