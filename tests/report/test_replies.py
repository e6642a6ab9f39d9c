"""What a comment says: an auto-reply, "me too", or how the advice went."""

import pytest

from bot.report.replies import is_auto_reply, stances_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("这是来自QQ邮箱的假期自动回复邮件。\n \n您好，我最近正在休假中，无法亲自回复您的邮件。", True),
        ("邮件已收到，谢谢！\n\n------------------ 原始邮件 ------------------\n" + "训练报错" * 200, True),
        ("Automatic reply: [PaddlePaddle/Paddle] Training fails", True),
        ("这个自动回复没有用", False),
        ("上面这是机器人的自动回复，请忽略，我来看看", False),
        ("邮件已收到，报错如下\n```\nKeyError: 'x'\n```", False),
        ("I am on vacation, and will paste the error message next week", False),
        ("The automatic reply is wrong: it is the driver.", False),
        ("> 这是来自QQ邮箱的假期自动回复邮件\n\n请关掉它。升级到 3.0 就可以", False),
        ("已收到，我试试", False),
        ("您的邮件已收到。" + "复现以后发现是数据读取的问题，" * 40, False),
    ],
)
def test_auto_replies(text, expected):
    assert is_auto_reply(text) == expected


SAID = {
    "me_too": [
        "+1",
        "我也遇到了 +1",
        "我也是。昨天还能跑，今天突然不能用了。",
        "👍",
        "同问，请问解决了吗？",
        "@someone 你好，我也遇到了同样的问题，怎么解决的",
        "Same here. Any update?",
        "> It crashes at once\n\nme too",
        "Same problem on 2.6.1\n```\nKeyError: 'x'\n```",
    ],
    "helped": [
        "That worked, thanks!",
        "Thanks, it works now 🎉",
        "Downgrading to 2.6.1 fixed it.",
        "按第一步改完就好了，谢谢",
        "已解决",
        "可以了！",
        "现在能识别了",
        "All good now",
        "解决啦，感谢",
        "多谢，编译通过了",
        "> If this does not help, add the output\n\nSolved",
    ],
    "not_helped": [
        "still fails",
        "It did not help.",
        "That didn’t work",
        "I tried all three steps but I'm still getting the same error:\n```\nsolved\n```",
        "Step 1 worked, but training still crashes",
        "还是不行",
        "都试过了，没用",
        "升级到2.6.1以后还是报同样的错",
        "还没解决",
        "降级了也是这样",
        "谢谢，但问题还在",
        "单卡可以了，多卡照样挂",
        "Spoke too soon, it's back",
        "换过了，提示没有变",
        "又有新的BUG",
        "照着做了，结果报KeyError",
        "Thanks. On 2.5 I now get:\n```\nImportError: libssl\n```",
        "照着改完以后不能运行了",
        "Tried 2.5.2 and got another error",
    ],
    "solved": ["找到原因了，是我配置写错了", "Never mind, I fixed it myself", "上面的方法没用，重装驱动就好了"],
    "no_error": ["There is no error, it just hangs", "没有任何报错，直接退出了"],
    None: [
        "I will paste it tomorrow",
        "Thanks, I'll see if that works",
        "It works on CPU",
        "It does not work with two cards, but one is fine",
        "I still need to try it",
        "好的，我试试，如果还是不行再来问",
        "我没用多卡",
        "亲测不可用的版本有哪些",
        "I don't think it worked",
        "我还是先试试第一步吧",
        "Same problem here, and downgrading numpy is the way out",
        "请提供完整的日志",
        "Which version?",
        "```\nexport FLAGS_use_mkldnn=0\n```",
        "Could you post the versions of a setup that works, so that I can compare?",
    ],
}


@pytest.mark.parametrize(("text", "stance"), [(text, stance) for stance, texts in SAID.items() for text in texts])
def test_stances(text, stance):
    assert stances_of(text) == ({stance} if stance else set())
