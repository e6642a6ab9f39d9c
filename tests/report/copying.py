"""What collectors, terminals and editors do to a log on its way into an issue."""

import re
import textwrap
from datetime import datetime, timedelta


def prefixed(make_prefix):
    """Put a prefix before each line. `make_prefix` gets the line's time and number, and a number for the process."""

    def copy(text, random):
        time = datetime(2025, 3, 1, 8, 59, 58) + timedelta(days=random.randrange(300))
        process = random.randrange(2, 99_999)
        lines = []
        for number, line in enumerate(text.splitlines(), random.randrange(1, 200)):
            time += timedelta(microseconds=random.randrange(400_000))
            lines.append(make_prefix(time, number, process) + line)
        if random.random() < 0.5:
            lines = [line.rstrip() for line in lines]
        return "\n".join(lines)

    return copy


def any_logger(text, random):
    fields = [
        "{t:%Y-%m-%d %H:%M:%S,%f}",
        "{t:%H:%M:%S}",
        "{t:%d/%b/%Y}",
        "pid={p}",
        "MainThread",
        "app.py:{n}",
        "stderr",
    ]
    fields += ["ocr.worker", "req-{p:x}0", random.choice(["INFO", "ERROR", "WARNING", "DEBUG"])]
    chosen = random.sample(fields, random.randint(1, 4))
    separator = random.choice([" - ", " | ", " :: ", "\t", None])
    layout = separator.join([*chosen, ""]) if separator else "".join(f"[{field}]" for field in chosen) + " "
    return prefixed(lambda t, n, p: layout.format(t=t, n=n, p=p))(text, random)


def colored(start, end):
    return lambda text, _: "\n".join(f"{start}{line}{end}" for line in text.splitlines())


def escaped(marks):
    return lambda text, _: re.sub(f"([{re.escape(marks)}])", r"\\\1", text)


def replaced(*pairs):
    def copy(text, _):
        for old, new in pairs:
            text = text.replace(old, new)
        return text

    return copy


def curly_quotes(text, _):
    text = re.sub(r"(^|[\s(\[{=])'", r"\1‘", re.sub(r'(^|[\s(\[{=])"', r"\1“", text))
    return text.replace('"', "”").replace("'", "’")


def wrapped_at_the_edge(text, random):
    width = random.choice([80, 100, 120, random.randrange(70, 200)])
    rows = [line[start : start + width] for line in text.splitlines() for start in range(0, len(line) or 1, width)]
    return "\n".join(map(str.rstrip, rows) if random.random() < 0.5 else rows)


def wrapped_at_spaces(text, random):
    width = random.choice([72, 80, 100, 120])
    options = {"break_long_words": random.random() < 0.5, "break_on_hyphens": False}
    return "\n".join(textwrap.fill(line, width, **options) for line in text.splitlines())


COPYINGS = {
    "srun": prefixed(lambda t, n, p: f"{p % 12:2}: "),
    "kubectl": prefixed(lambda t, n, p: f"[pod/trainer-7d9f{p:x}-x2k/paddle] {t:%Y-%m-%dT%H:%M:%S.%f}Z "),
    "journald": prefixed(lambda t, n, p: f"{t:%b %d %H:%M:%S} gpu-box python3[{p}]: "),
    "Ray": prefixed(lambda t, n, p: f"\x1b[36m(Trainer pid={p}, ip=10.0.0.2)\x1b[0m "),
    "Celery": prefixed(
        lambda t, n, p: f"[{t:%Y-%m-%d %H:%M:%S},{t.microsecond // 1000:03}: WARNING/ForkPoolWorker-2] "
    ),
    "pm2": prefixed(lambda t, n, p: f"{p % 4}|ocr-api  | "),
    "Heroku": prefixed(lambda t, n, p: f"{t:%Y-%m-%dT%H:%M:%S.%f}+00:00 app[web.1]: "),
    "Kaggle": prefixed(lambda t, n, p: f"{n * 0.7:.1f}s\t{n}\t"),
    "gh run view --log": prefixed(lambda t, n, p: f"test (3.11)\tRun the tests\t{t:%Y-%m-%dT%H:%M:%S.%f}0Z "),
    "pytest": prefixed(lambda t, n, p: "E" + " " * (3 + 4 * (p % 3))),
    "Docker Compose": prefixed(lambda t, n, p: "ocr  | "),
    "mpirun": prefixed(lambda t, n, p: f"[1,{p % 8}]<stderr>:"),
    "any logger": any_logger,
    "tput": colored("\x1b[1m\x1b[31m", "\x1b(B\x1b[m\x1b[K"),
    "tput, without its escape bytes": colored("[1m[31m", "(B[m"),
    "256 colors, without their escape bytes": colored("[38;5;196m", "[0m[K"),
    "Markdown escapes": escaped("_*[]<>"),
    "Markdown escapes of every mark": escaped("\\`*_{}[]()<>#+-.!|"),
    "full-width punctuation": replaced((":", "："), (",", "，"), ("(", "（"), (")", "）")),
    "full-width punctuation for a mark and its space": replaced((": ", "："), (", ", "，")),
    "curly quotes": curly_quotes,
    "wrapped at the edge": wrapped_at_the_edge,
    "wrapped at spaces": wrapped_at_spaces,
}
