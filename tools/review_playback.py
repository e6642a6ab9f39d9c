"""A model's service that answers from files, so that requests can be answered offline and played back.

    python -m tools.review_playback FOLDER [--port N]

Each request's messages are saved as FOLDER/requests/DIGEST.json. If there is a FOLDER/answers/DIGEST.txt, its text is
the model's answer; if not, the status is 503. `replay --review --json` gives each issue's digest as `review.request`.
"""

import argparse
import json
from pathlib import Path

from aiohttp import web

from bot.review.request import digest_of


def application(folder: Path) -> web.Application:
    requests, answers = folder / "requests", folder / "answers"
    requests.mkdir(parents=True, exist_ok=True)
    answers.mkdir(exist_ok=True)

    async def complete(request: web.Request) -> web.Response:
        messages = (await request.json())["messages"]
        digest = digest_of(messages)
        (requests / f"{digest}.json").write_text(json.dumps(messages, ensure_ascii=False), encoding="utf-8")
        answer = answers / f"{digest}.txt"
        if not answer.is_file():
            raise web.HTTPServiceUnavailable(text=f"there is no answer to {digest}")
        message = {"role": "assistant", "content": answer.read_text(encoding="utf-8")}
        return web.json_response({"choices": [{"message": message, "finish_reason": "stop"}]})

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    return app


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--port", type=int, default=8765)
    arguments = parser.parse_args()
    print(f"TRIAGE_MODEL_URL=http://127.0.0.1:{arguments.port}/v1 TRIAGE_MODEL=playback", flush=True)
    web.run_app(application(arguments.folder), host="127.0.0.1", port=arguments.port, print=None)


if __name__ == "__main__":
    main()
