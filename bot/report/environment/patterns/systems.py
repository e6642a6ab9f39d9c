"""Patterns for the operating system."""

from bot.report.environment.patterns.model import START, FactPattern, Weight, Wording

_PATH = r"(?:^|[\s\"'(=:<\[`\p{Han}])"
_MAC_FOLDERS = r"(?:Users|Library|Applications|opt/homebrew)/"

_LINUX = (
    FactPattern(
        "os",
        Weight.SAID,
        Wording(
            "name",
            rf"(?i){START}(?:linux|u[nb]+[ua]?n?tu|ubunt|cent ?os|debian|fedora|red ?hat|rhel|kylin"
            r"|(?:open)?euler|wsl|uos\b|乌班图|麒麟|统信[^息])",
            "ubantu 20.04",
        ),
        value="linux",
    ),
    FactPattern(
        "os",
        Weight.SHOWN,
        Wording(
            "frame or banner",
            r'File "/(?:home|root|mnt|content|kaggle)/|/dist-packages/|^\[GCC .*\].* on linux',
            'File "/home/a.py", line 1',
        ),
        value="linux",
    ),
    FactPattern(
        "os",
        Weight.COMMAND,
        Wording(
            "path", rf"{_PATH}/(?:home|root|mnt|content|kaggle|snap|lib64|opt/conda|usr/lib64|dev/shm)/", "cd /mnt/ocr"
        ),
        Wording("platform tag", r"linux[-_](?:x86_64|aarch64|gnu)", "lap-0.4-manylinux_x86_64.whl"),
        value="linux",
    ),
    FactPattern(
        "os",
        Weight.HINTED,
        Wording(
            "path that macOS may have too",
            rf"{_PATH}/(?:usr/(?:local/)?(?:lib|cuda)|opt/|(?:data|ssd)\d*/|workspace/|app/)",
            "cd /workspace/ocr",
        ),
        Wording("loader", r"cannot open shared object file|\blib[\w+-]+\.so\.\d", "ldd libgomp.so.1"),
        Wording("symbol", r"\.so: undefined symbol", "libphi.so: undefined symbol: dnnl_init"),
        Wording(
            "shell prompt", r"^(?:\([\w.-]+\) )?(?:\w+@[\w.-]+:[~/]\S*[$#]|\[\w+@[\w.-]+ \S+\][$#])", "me@box:~$ ls"
        ),
        Wording("image or package", r"(?i)\w-(?:ubuntu|centos)\d|\w-linux-(?:[cg]pu|x64)", "cuda:11.2-devel-centos7"),
        Wording("tool", r"\bnvidia-docker |\b(?:apt|apt-get|yum) install ", "nvidia-docker run image"),
        value="linux",
    ),
)
_WINDOWS = (
    FactPattern(
        "os",
        Weight.SAID,
        Wording(
            "name", rf"(?i){START}(?:windows|win(?:dow)? ?(?:7|8|10|11|32|64|server|系统|环境|下|上)(?:$|\D))", "win10"
        ),
        Wording("short name in a field", r"(?i)\[window\]|(?:os|系统)\W+win\b", "系统: win"),
        value="windows",
    ),
    FactPattern(
        "os",
        Weight.SHOWN,
        Wording("frame or banner", r'File "[A-Za-z]:[\\/]|\\site-packages\\|\] on win32', 'File "D:\\a.py", line 1'),
        value="windows",
    ),
    FactPattern(
        "os",
        Weight.COMMAND,
        Wording(
            "path, error code or platform tag",
            rf"{_PATH}[A-Za-z]:(?:\\|/\w)|\[WinError |Windows fatal exception|0xC0000|win_amd64",
            "cd D:\\ocr",
        ),
        value="windows",
    ),
    FactPattern(
        "os", Weight.HINTED, Wording("a DLL", r"(?i)\w\.dll\b|DLL load failed", "缺少 mklml.dll"), value="windows"
    ),
)
_MACOS = (
    FactPattern(
        "os",
        Weight.SAID,
        Wording(
            "name",
            rf"(?i){START}(?:mac(?: ?os|book| ?mini| ?m\d|\b)|os ?x\b|darwin|apple (?:silicon|m\d))",
            "MacBook Air",
        ),
        value="macos",
    ),
    FactPattern(
        "os",
        Weight.SHOWN,
        Wording("frame or banner", rf'File "/{_MAC_FOLDERS}|\] on darwin', 'File "/Users/a.py", line 1'),
        value="macos",
    ),
    FactPattern(
        "os",
        Weight.COMMAND,
        Wording(
            "path, platform tag or library", rf"{_PATH}/{_MAC_FOLDERS}|macosx_\d|\.dylib\b", "cd /opt/homebrew/lib"
        ),
        value="macos",
    ),
)

PATTERNS = (*_LINUX, *_WINDOWS, *_MACOS)
