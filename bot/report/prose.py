"""What the reporter's own words say: their language, whether something failed, and what they tried."""

from bot.patterns import any_of, contains, pattern, replace_all
from bot.report.model import Language

_LONGEST = 20_000
_CLAUSE_END = r"[，。；！？;!?]|[.,] "
_NOT_SPEECH = r"https?://\S+|`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|[\w.~:-]*[/\\][\w./\\-]*[/\\]\S*"
_ENGLISH = (
    r"(?i)\b(?:the|an?|is|are|was|be|it|this|that|i|my|we|you|to|of|in|on|at|for|with|from|and|or|but|not|no|when|while"
    r"|after|how|what|why|which|can|cannot|does|do|have|has|please|thanks?|hello|hi|using|fails?|failed|support|about)\b"
)

QUOTES_AN_ERROR = r"(?:报错?|报出|错误|提示|出现|显示|时说)[了是为]?[:：\s“\"`]*"
ENGLISH_RUN = r"[A-Za-z][^\s\p{Han}]*(?: [a-z][^\s\p{Han}]*){2}"
FAILURE = any_of(
    [
        r"[报報出][了的个個过]{0,2}[错錯]|错误|錯誤|[这那下面个個的]的?[错錯]|失[败敗]|异常|異常|崩|[闪閃]退|挂[了掉在]|就挂|卡[死住]|宕机|抛出|中[断斷]",
        r"[跑装裝起编編过過导導用训訓][^\p{Han}]{0,12}不[通了起上好过過去进進动]|(?:运行|安装|启动|加载|导入|编译|训练|导出|执行|import)不",
        r"(?:无法|無法|不能|没法)(?:正常|成功)?(?:运行|運行|安装|安裝|启动|加载|导入|编译|训练|导出|执行|推理|预测|打开|初始化|import|使用)",
        r"[没不未]通过|爆[掉了]|爆显存|显存(?:不足|不够|溢出|爆)|内存(?:不足|溢出)|(?:自动|直接)退出|就[报報]|(?:是|为|变成?|出现|全是)\s*(?i:nan)\b",
        r"(?i:\b(?:errors?|exceptions?|traceback|crash\w*|segfaults?|fail(?:s|ed|ing|ure)?|dies|died|abort\w*|breaks|hangs?|freezes)\b)",
        r"(?i:\b(?:can ?not|can't|unable to|won't|will not|doesn't|does not) (?:be )?(?:install|import|run|start"
        r"|load|build|compile|train|export))",
        QUOTES_AN_ERROR + ENGLISH_RUN,
        r"(?i:nan) ?了|被 ?(?i:kill|杀)|(?i:check|验证|校验|检查|测试)不过",
        r"(?:识别|检测|找|调用)不到.{0,3}(?i:gpu|显卡|cuda)|\bOOM\b",
        r"(?i:\b(?:core dump\w*|out of memory|loss (?:is|becomes?|goes to) nan|nan loss|get(?:ting|s)? killed)\b)",
    ]
)
# The same words, about results, or about an error that did not happen.
_NO_FAILURE = any_of(
    [
        r"(?:不|没有?|沒有?|未|无|無|会不会|是否会?|如果|避免|防止)(?:会|再|任何|出现|看到|发现|提示)*(?:[报報出][错錯]|错误|錯誤|异常|崩溃)",
        r"(?:识别|識別|检测|檢測|预测|分类|结果|标注|翻译|拼写|顺序|方向|分词|抽取|计算|描述|数值|精度|输出)(?:结果|的|有|是|会|出现|存在|总是|经常|容易|很多)*(?:错误|錯誤|异常)",
        r"(?:识别|識別|检测|檢測)(?:结果|会|总是|经常|容易)*(?:出错|失败)",
        r"异常(?:的|地)?[慢快高低大]|[^，。,.\n]*会[^，。,.\n]{0,8}[吗嗎]",
        r"(?i:\b(?:detect?ion|recognition) (?:was |is |has )?fail\w*)",
        r"错误(?:率|的?(?:识别|检测|结果|样本|标注))|异常(?:检测|值|点|行为|样本|数据)|报错(?:信息|文案|提示)(?:优化|规范|不)",
        r"(?i:\b(?:no|replace_all(?: any)?|not? any|n't (?:get|see|give|throw) any) (?:errors?|exceptions?|crash\w*))",
        r"(?i:\berror (?:rates?|handling|correction|analysis|bars?)"
        r"|\b(?:recognition|ocr|spelling|detection|squared?|absolute|relative|rounding) errors?)",
        r"(?i:\bfail(?:s|ed|ing|ure)? (?:to|at|in) (?:correctly |properly )?(?:detect|recogni[sz]|read|extract"
        r"|identify|converge))",
        r"(?i:\b(?:line|page) breaks|\bfailure cases)",
        r"[^，。,.\n]*(?:时|的时候|情况下)[，,]?(?:能否|可否|是否可以|能不能|希望)",
        r"(?:避免|防止|会不会|是否会)[^，。,.\n]*|(?i:\b(?:avoid|prevent)\w* [^,.\n]*)",
    ]
)
_REQUEST_TITLE = any_of(
    [
        r"(?i:\b(?:road ?map|rfc|faq|tracking issue|hackathon|good first issues?|call for"
        r"|feature(?: request)?\s*[\]:】]|proposal|release notes?|typos?)\b)",
        r"(?i:^\W*(?:feature|feat|docs?|documentation|tracking|announcement|tutorial)\s*[\]:】])"
        r"|(?i:\b(?:broken|dead) links?\b)",
        r"^\W*(?:(?i:solved|resolved|fixed)|已解决)\s*[\]】):：]",
        r"黑客松|任务(?:列表|清单|总览|认领)|快乐开源|启航计划|开源任务|征集|招募|路线图|常见问题|问题汇总|公告|错别?字|^\W*(?:功能|需求)?(?:建议|需求)",
    ]
)
_DOCS_TITLE = r"文档|文檔|教程|链接|(?i:\b(?:docs?|documentation|readme|links?)\b)"
_FOLLOWED_DOCS = r"按|照|根据|参考|跟着|示例|例子|代码|命令|(?i:follow|example|code|command|according)"
_TASK = r"(?m)^\s*(?:[-*] \[[ xX]\] |\|.*(?:认领|PR|@\w).*\|)"
_QUESTION = (
    r"如何|怎[么样麼]|能否|可否|是否|能不能|有没有|什么|啥时候|多[大少]|[吗嗎]|希望|咨询"
    r"|(?i:\b(?:how|what|which|can|does|is there|support|should)\b)|[?？]"
)

# A clause that names an error only to deny it, guess at it, or say that it is over.
_NOT_ASSERTED = any_of(
    [
        r"不是|并非|不像|没有?(?:出现|遇到|发生|报|提示)|之前|以前|已经?(?:解决|修复|排除)|解决了|怀疑|猜|会不会|是否",
        r"(?i)\b(?:there (?:is|was|are) no|(?:it|this)(?: is|'s) not|(?:fixed|solved|resolved) (?:the|that|an?)"
        r"|ruled out)\b",
        r"(?i)\b(?:maybe|perhaps|could (?:it|this) be|I (?:guess|suspect|wonder)|is (?:it|this) an?)\b",
        r"(?i)\b(?:with|get|got|see|saw) no\b|\bwithout (?:an?|any)\b",
    ]
)
_TRIED = any_of(
    [
        r"[试試][过過了]|尝试|嘗試|已经?|仍|依[然旧]|还是|還是|照样|也(?:不|没|一样|会|报|是|白)|都(?:不|没|一样|会|报)|没用|无效|不管用|不起作用",
        r"(?i:\b(?:tried|trying|already|still|even (?:with|after|when|if|though)"
        r"|no (?:difference|luck|effect|avail|change)|same (?:error|result|problem))\b)",
        r"(?i:(?:n't|not) (?:help|work|fix|solve|change))",
    ]
)


def language_of(title: str, prose: str) -> Language:
    """Chinese is full of English terms and pasted messages, while English holds next to no Chinese."""
    title, prose = (replace_all(_NOT_SPEECH, text[:_LONGEST], " ") for text in (title, prose))
    if contains(r"[\p{Hiragana}\p{Katakana}]{2}", title or prose):
        return "both"
    han = 3 * _count_han(title) + _count_han(prose)
    text = f"{title}\n{prose}"
    if han < 3:
        plain_words = r"(?m)(?:^|\s)[A-Za-z][a-z]+ [a-z]{2,}(?:$|[\s.,?!:])"
        return "en" if contains(_ENGLISH, text) or contains(plain_words, text) else "zh" if han > 1 else "both"
    english = sum(1 for _ in pattern(_ENGLISH).finditer(text))
    return "zh" if han >= english else "en"


def _count_han(text: str) -> int:
    return 0 if text.isascii() else sum("\u4e00" <= character <= "\u9fff" for character in text)


def tells_of_failure(prose: str) -> bool:
    """Whether the reporter says that something crashed, errored or would not install."""
    return contains(FAILURE, prose) and contains(FAILURE, replace_all(_NO_FAILURE, prose[:_LONGEST], " "))


def is_asserted(clause: str) -> bool:
    return not contains(_NOT_ASSERTED, clause)


def asserted_in(sentence: str) -> str:
    """The clauses in which the reporter says what does happen."""
    if is_asserted(sentence):
        return sentence
    return "; ".join(filter(is_asserted, pattern(_CLAUSE_END).split(sentence)))


def says_solved(sentence: str) -> bool:
    """Whether the reporter says that they got past the error above."""
    solved = r"解决[了后之]|已经?解决|(?i:\b(?:(?:fixed|solved|resolved) (?:that|this|it)|got past)\b)"
    return contains(solved, sentence) and not contains(
        r"[没未]有?能?解决|解决不了|(?i:n't|\bnot\b|\bnothing\b)", sentence
    )


def is_complaint(prose: str) -> bool:
    """About speed or results."""
    return contains(r"[很太变]慢|速度|精度|准确率|效果|(?i:\b(?:slow\w*|accuracy|speed)\b)", prose)


def last_clause(text: str) -> str:
    return pattern(_CLAUSE_END).split(text[-80:])[-1]


def is_request(title: str, prose: str) -> bool:
    """Whether this is a request, an announcement, a list of tasks or marked as solved, whatever errors it quotes."""
    if contains(_REQUEST_TITLE, title):
        return True
    return contains(_TASK, prose) and sum(1 for _ in pattern(_TASK).finditer(prose[:_LONGEST])) >= 5


def is_wish(prose: str) -> bool:
    return contains(
        r"希望|建议|能否|可否|优化|(?i:\b(?:would be|could you|please (?:add|support)|improve|suggest)\b)", prose
    )


def is_about_docs(title: str) -> bool:
    """Whether an "error" is likely one in the documentation."""
    return contains(_DOCS_TITLE, title) and not contains(_FOLLOWED_DOCS, title)


def is_question(text: str) -> bool:
    return contains(_QUESTION, text)


def tried_in(prose: str) -> str:
    """The sentences, one a line, in which the reporter says what did not help."""
    if not contains(_TRIED, prose):
        return ""
    sentences = pattern(r"[。！？!?；;\n]|\. ").split(prose[:_LONGEST])
    return "\n".join(sentence.strip() for sentence in sentences if contains(_TRIED, sentence))
