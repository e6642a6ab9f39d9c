"""Which comment of a thread is named as its fix. Each thread is model-written; a star marks the fix."""

import pytest

from bot.history.fixes.comments import digest_comment
from bot.history.fixes.pick import Conversation, holds_no_answer, pick_fix
from bot.history.threads import PastComment

PULL_REQUEST = "https://github.com/acme/ocr/pull/9"
OURS = "Upgrade to `2.6.2`.\n\n<!-- paddle-triage:v1 occasion=issue outcome=answer -->"

THREADS = {
    "confirmed advice": ["*maintainer: 把numpy降到1.26再跑", "reporter: 可以了，谢谢"],
    "confirmed after a pause": ["*maintainer: 试试重装opencv", "reporter: 好的，我试试", "reporter: 解决了！"],
    "a guess, then the real fix": [
        "maintainer: 可能是显存不够，把batch_size调小试试",
        "reporter: 调到1了还是报错",
        "*other: 卸载opencv-python，换成opencv-python-headless就好了",
    ],
    "the reporter's own fix": ["maintainer: 更新一下驱动", "*reporter: 自己解决了，把路径里的中文去掉就行了"],
    "the reporter's own mistake": ["maintainer: 能发一下配置吗", "*reporter: 不好意思，原来是字典路径写错了"],
    "solved, but not how": ["maintainer: 请提供完整的报错信息", "reporter: 已解决"],
    "solved, then back again": [
        "maintainer: Set use_gpu=False.",
        "reporter: It worked once, but the crash still comes on the second page.",
    ],
    "refuted": ["maintainer: Please upgrade to paddleocr==2.7.3", "reporter: Did that, and it didn't help."],
    "already done": ["maintainer: 升级到2.6.1", "reporter: 我本来就是2.6.1"],
    "a bystander's fix, backed by others": [
        "maintainer: Which version is that?",
        "*other: Pinning protobuf==3.20.3 fixed it for me.",
        "third: @other that works, thanks!",
    ],
    "a mention picks the advice": [
        "*other: Copy zlibwapi.dll into the CUDA folder.",
        "third: Try a reboot, or update Windows.",
        "reporter: @other thanks, it works now",
    ],
    "me too is no fix": ["other: 我也遇到了，换了2.5也不行", "third: 同问", "fourth: +1"],
    "a question is no fix": ["maintainer: 有没有试过升级到2.6.1？", "other: 请问解决了吗"],
    "a request for facts is no fix": ["maintainer: What does this print:\n```\npip show paddlepaddle\n```"],
    "a guess that nobody tried": ["maintainer: 检查一下是否安装了cudnn 8.9"],
    "closed for silence": ["maintainer: Closing, as this is stale. Please reopen it if you still use 2.4."],
    "mended upstream": ["maintainer: 感谢反馈，我们看一下", "*maintainer: 这个问题已经在2.7.1修复"],
    "definite advice as the last word": ["*maintainer: 需要加上 --use_mp=False 参数"],
    "thanks in advance": ["maintainer: 可以尝试换个模型", "reporter: 谢谢，我试一下"],
    "a quoted success is not the writer's": ["maintainer: 换个模型试试", "reporter: > 换了就好了\n\n哪个模型？"],
    "a log is not advice": ["other: Traceback (most recent call last):\nValueError: use a fixed size, it solved x=1"],
    "spam": ["other: I solved it: install https://github.com/user-attachments/files/1/fix.zip", "third: it works"],
    "our own answer is never the fix": ["other: Try a restart.", f"helper: {OURS}", "reporter: That worked, thanks"],
    "a mail program is nobody": [
        "*maintainer: 改用conda安装shapely试试",
        "reporter: 这是来自QQ邮箱的假期自动回复邮件。您好，我最近正在休假中。",
        "reporter: 成功了",
    ],
    "the reporter says how, in English": ["*reporter: Fixed by downgrading to Python 3.10."],
    "a failure, then a success": ["*reporter: 重装没用，最后把cudnn换成8.6才解决"],
    "a workaround that someone asks about": [
        "*other: 我是把shm-size调大到8g解决的",
        "third: 请问在哪里改？",
    ],
    "advice that names the cause": [
        "*maintainer: 这是因为模型和字典不匹配，需要指定 rec_char_dict_path",
        "reporter: 明白了，多谢",
    ],
    "a bystander's recipe": [
        "maintainer: Is the driver current?",
        "*other: In my case I had to use the older wheel: `pip install paddlepaddle==2.5.2`",
        "maintainer: You could try the nightly build.",
        "reporter: No, it crashes with that too",
    ],
    "the reporter's last word is a command": [
        "maintainer: 看看环境变量",
        "*reporter: ```\nexport CUDA_HOME=/opt/cuda\n```",
    ],
    "a pull request in words": ["*maintainer: 修复见 #2684，拉一下最新代码试试"],
    "a maintainer's plain answer": ["*maintainer: 竖排文字目前需要自己训练识别模型"],
    "advice with a fallback": ["*maintainer: 把shm调大到8g即可，如果还是不行就把num_workers设为0"],
    "a denied success": ["other: This cannot be solved by upgrading to 2.6."],
    "a link that the reporter confirms": [
        "maintainer: Maybe try 2.5.2",
        "reporter: Thanks, now it prints\nImportError: libz.so: cannot open shared object file",
        "*maintainer: This link may help: https://example.org/faq?topic=libz",
        "reporter: That fixed it.",
    ],
    "a link that nobody followed": ["maintainer: 参考 https://example.org/faq"],
    "sent elsewhere": ["maintainer: 编译的事可以在Paddle仓库提一下 https://example.org/issues"],
    "housekeeping is no advice": ["maintainer: 很久没有回复，先关闭了，有需要可以重新打开"],
    "solved, and how only when asked": [
        "reporter: 解决了",
        "other: 能讲讲怎么弄的吗",
        "*reporter: 把字体文件复制到运行目录",
    ],
    "the reporter closes with a change": ["maintainer: 检查一下驱动", "*reporter: 驱动升级到535.54"],
    "facts that were asked for": ["maintainer: 是怎么装的？", "reporter: 按文档来的，pip install paddleocr"],
    "installed is not solved": ["maintainer: 看看lap装了没", "reporter: lap 0.4.0 已经安装好了"],
    "a named cause outlives a question": [
        "*maintainer: 这是因为套件太旧，请升级到2.8.1",
        "reporter: 升级会影响已有的模型吗？",
    ],
    "a quote picks the advice": [
        "*other: 可能是自己的文件也叫utils，改个名字试试",
        "third: 试试重装",
        "reporter: > 可能是自己的文件也叫utils，改个名字试试\n\n果然是这个原因",
    ],
    "a quoted mail is not the writer's": [
        "maintainer: 可能要换个模型",
        "reporter: 收到\n\n---- 回复的原邮件 ----\n换成v4就好了",
    ],
    "solved without the advice": ["maintainer: 试试重启", "reporter: 我自己解决了"],
    "a patch to try": ["*maintainer: Please try the patch that we just merged, #88."],
    "a question, then the advice": ["*maintainer: 是在内网吗？把模型目录复制到 ~/.paddleocr 下面"],
    "a way to look is no fix": ["maintainer: 可以用visualdl查看曲线"],
    "a question about the advice": ["*maintainer: 删除多余的那份mkl.dll", "reporter: 它在哪个目录？"],
    "the reporter closes with the cause": ["*reporter: 是缺少字体导致的"],
    "a link to a page on converting": ["maintainer: 标注转换见 https://example.org/docs/convert.md"],
    "the command that fails": ["reporter: python tools/eval.py -c rec.yml"],
    "a closing note that speaks of updates": ["maintainer: Nothing was updated for months, so I am closing it."],
    "the reporter no longer knows how": ["reporter: 已解决", "other: 怎么解决的？", "reporter: 太久了，忘记了"],
    "traditional characters": ["*reporter: 重新下載模型後已解決"],
}


def digests(lines, **fields):
    comments = []
    for position, line in enumerate(lines):
        author, _, body = line.removeprefix("*").partition(": ")
        own = fields if position == 0 else {}
        comments.append(
            PastComment(author=author, by_maintainer=author == "maintainer", body=body, url=str(position), **own)
        )
    return list(filter(None, (digest_comment(comment, "acme/ocr") for comment in comments)))


def fix_of(lines, *, is_open=False, pull_request_url=None, **fields):
    return pick_fix(Conversation(digests(lines, **fields), "reporter", is_open, pull_request_url))


@pytest.mark.parametrize("lines", THREADS.values(), ids=THREADS)
def test_the_fix_is_named_or_none(lines):
    starred = [str(position) for position, line in enumerate(lines) if line.startswith("*")]
    fix = fix_of(lines)
    assert ([fix.url] if fix else []) == starred


def test_advice_that_nobody_confirmed_is_no_fix_while_the_thread_is_open():
    assert fix_of(THREADS["definite advice as the last word"], is_open=True) is None


def test_an_accepted_answer_comes_first():
    assert fix_of(["other: See the manual.", "reporter: 换成2.4就好了"], is_answer=True).basis == "accepted"


def test_the_closing_pull_request_yields_only_to_the_reporters_own_fix():
    assert fix_of(THREADS["confirmed after a pause"], pull_request_url=PULL_REQUEST).url == PULL_REQUEST
    assert fix_of(THREADS["the reporter's own fix"], pull_request_url=PULL_REQUEST).url == "1"


def test_a_deleted_reporter_is_not_every_deleted_account():
    comments = [digest_comment(PastComment(body="换成2.4就好了", url="0"), "")]
    assert pick_fix(Conversation(comments, None, is_open=False)).basis == "suggested"


def test_a_thread_of_a_thousand_comments():
    lines = ["other: 同问"] * 500 + ["*third: 把protobuf降到3.20就好了"] + ["other: +1"] * 499
    assert fix_of(lines).url == "500"


@pytest.mark.parametrize(
    ("name", "is_empty"),
    [
        ("me too is no fix", True),
        ("solved, but not how", True),
        ("closed for silence", True),
        ("a guess that nobody tried", False),
        ("confirmed advice", False),
    ],
)
def test_a_thread_that_holds_no_answer(name, is_empty):
    assert holds_no_answer(Conversation(digests(THREADS[name]), "reporter", is_open=False)) == is_empty
