"""Secrets are masked wherever a reporter's text is shown. Every value here is made up."""

import json

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.diagnosis.escaping import inert_code, mask

HEX = "9f3c1a7e5b2d4c6f8a0e1d3b5c7a9f2e"
WORD = "hunter2"

# Each text has `{}` where its secret stands.
SECRETS = [
    *(("bad {}", prefix + HEX) for prefix in ("ghp_", "github_pat_", "glpat-", "hf_", "sk-proj-", "pypi-Ag", "xoxb-")),
    *(("bad {}", prefix + HEX) for prefix in ("AKID", "LTAI", "AIza", "bce-v3/ALTAK-", "npm_", "sk_live_", "ms-")),
    ("bad {}", "ghs_123_eyJhbGciOiJSUzI1NiJ9.eyJpc3MiOjF9.c2ln"),
    ("bad {}", f"24.{HEX}.2592000.1700000000.282335-1234567"),
    ("{}-----END", f"-----BEGIN RSA PRIVATE KEY-----\\n{HEX}\\n{HEX}\\n"),
    ("https://me:{}@example.com/a", WORD),
    ("redis://:{}@host:6379/0", WORD),
    ("mysql+pymysql://me@corp:{}@host/db", "p@ss:w0rd"),
    ("https://{}@example.com/a", HEX),
    ("https://{}:@example.com/a", HEX),
    ("password='{}', n=1", WORD),
    ("connect(password=b'{}')", WORD),
    ('PASSWORD = "{}"', "my pass, it's long"),
    ('password: str = "{}"', WORD),
    ("connect(passwd={}, port=1)", WORD),
    ("export DB_PASS={}", "a&b;c)d9"),
    ("PGPASSWORD={} psql", WORD),
    ("/login?password={}&next=1", WORD),
    ('{{\\"password\\": \\"{}\\"}}', WORD),
    ("<password>{}</password>", WORD),
    ("密码：{}，然后报错", WORD),
    ("我的密码是{}。", WORD),
    ("访问令牌为：“{}”", HEX),
    ("QIANFAN_SK={}", "onlyLettersHere"),
    ('os.environ["QIANFAN_AK"] = "{}"', HEX),
    ('os.getenv("API_KEY", "{}")', HEX),
    ("OPENAI_KEY={}", WORD),
    ("erniebot.access_token = '{}'", HEX),
    ("wandb.login(key='{}')", HEX),
    ("client_secret: {}", HEX),
    ("private_key={} n=1", "abcdefgh12"),
    ("auth={}", "abcdef123456"),
    ("AccountKey={};EndpointSuffix=a", f"{HEX}+/=="),
    ("Incorrect API key provided: {}", HEX),
    ("invalid token {} for user", HEX),
    ("Authorization: Bearer {}", HEX),
    ("{{'Authorization': 'token {}'}}", HEX),
    ('{{"Authorization": "Basic {}"}}', "bWU6aHVudGVyMg=="),
    ("X-Api-Key: {}", HEX),
    ("Cookie: {}", f"id={HEX}; theme=dark"),
    ("get(url, auth=('me', '{}'))", WORD),
    ("GET /a?access_token={}&x=1", "abcdef123456"),
    ("/a.tar?X-Amz-Expires=300&X-Amz-Signature={}", HEX),
    ("/a.tar?X-Amz-Credential={}&X-Amz-Expires=300", "me%2F20240101%2Fs3"),
    ("/a.tar?sv=2020&sig={}&se=1", f"{HEX}%3D"),
    ("/a.tar?authorization={}", f"bce-auth-v1%2F{HEX}%2F2024-01-01T00%3A00%3A00Z%2F-1%2F%2F{HEX}"),
    ("https://open.feishu.cn/open-apis/bot/v2/hook/{}", HEX),
    ("aistudio config --token {} --log info", HEX),
    ("run.py --api_key '{}'", WORD),
    ("sshpass -p {} ssh host", WORD),
    ("mysql -u root -p{} db", WORD),
    ("curl -u me:{} https://example.com", WORD),
]


@pytest.mark.parametrize(("text", "secret"), SECRETS)
def test_a_secret_is_masked_and_the_rest_is_kept(text, secret):
    masked = text.format("***")
    assert mask(text.format(secret)) == mask(masked) == masked
    assert inert_code(text.format(secret)).replace("\u200b", "") == f"`{masked}`"


@pytest.mark.parametrize(
    "text",
    [
        "KeyError: 'token_type_ids'",
        "Tokenizer(pad_token='<pad>', unk_token='[UNK]', mask_token=None, eos_token=self.eos_token)",
        "token = os.getenv('TOKEN')",
        "export HF_TOKEN=${HF_TOKEN}",
        "sorted(boxes, key=lambda box: box[0])",
        "missing key conv2d_12.w_0, unexpected key: backbone.stage2.0.conv1.weight",
        "incompatible signature: predict(self, inputs)",
        "Running IR pass: conv_bn_fuse_pass",
        "task=classification mask=attention_mask",
        "密码：不正确",
        "self.end_token = end_token",
        "api-ms-win-core-path-l1-1-0.dll is missing",
        "python -u D:\\ocr\\train.py",
        "docker run -v $PWD:/paddle image",
        "http://127.0.0.1:8866/predict and git@example.com:acme/ocr.git",
        "docker run -u 1000:1000 -p 8080:8080 image",
        f"commit {HEX}, md5: {HEX}",
    ],
)
def test_what_only_looks_like_one_is_kept(text):
    assert mask(text) == text


def test_every_secret_of_a_long_text_is_masked():
    assert mask(f"密码：{WORD} token={HEX}&sig={HEX}\n" * 2000) == "密码：*** token=***&sig=***\n" * 2000


LOG = f"""Traceback (most recent call last):
  File "/srv/token={HEX}/app.py", line 3, in <module>
    client = connect("redis://:{WORD}@host", api_key="{HEX}")  # Python 3.8
"""
LONG = "连接数据库的时候出现问题，" * 10


@pytest.mark.parametrize(
    "error",
    [
        f"OSError: refused for password=b'{WORD}'",
        f"RuntimeError: holder_ should not be null 密码是{WORD}",
        f"RuntimeError: {LONG}password='a. holder_ should not be null {WORD}'",
    ],
)
@pytest.mark.slow
def test_no_command_shows_a_secret(tmp_path, error):
    issue, page, rules = tmp_path / "issue.json", tmp_path / "report.html", tmp_path / "rules"
    issue.write_text(json.dumps({"number": 1, "title": f"失败 SK={HEX}", "body": f"```\n{LOG}{error}\n```"}))
    commands = [
        ["diagnose", "--explain", issue],
        ["diagnose", "--explain", "--json", issue],
        ["replay", "--json", "--html", page, issue],
        ["rules", "new", "--responses", rules, issue],
    ]
    results = [CliRunner().invoke(main, list(map(str, command))) for command in commands]
    assert [result.exit_code for result in results] == [0] * len(commands)
    shown = [result.output for result in results] + [file.read_text() for file in (page, *rules.rglob("*.toml"))]
    assert not [text for text in shown if WORD in text or HEX in text]
