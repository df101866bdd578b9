"""A stand-in, on loopback, for a chat endpoint. It follows a script."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from l10n_proto.ai.v1 import spend_pb2


@dataclass
class Reply:
    body: object = None  # JSON; or None, to close the connection without a word.
    status: int = 200
    headers: dict = field(default_factory=dict)


class JsonServer(ThreadingHTTPServer):
    """Subclasses give `answer(method, path, headers, body)`."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "null")
        reply = self.server.answer(self.command, self.path, self.headers, body)
        if reply.body is None:
            return
        content = json.dumps(reply.body).encode()
        with suppress(OSError):  # The client has given up.
            self.send_response(reply.status)
            for name, value in (reply.headers | {"Content-Length": len(content)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = do_PUT = _serve  # noqa: N815

    def log_message(self, *_):
        pass


def translated(data, change=lambda item: f"DE {item['text']}"):
    """The entries of a good answer."""
    return [{"id": item["id"], "text": change(item)} for item in data["items"]]


class ScriptedEngine(JsonServer):
    """`script(data)` gives a list of entries, the content itself, or a Reply. `tokens` is all that it has billed."""

    def __init__(self):
        super().__init__()
        self.settings = {"L10N_AI_BASE_URL": f"{self.url}/v1", "L10N_AI_API_KEY": "engine-key", "NO_PROXY": "127.0.0.1"}
        self.reset()

    def reset(self):
        self.script, self.finish_reason = translated, "stop"
        self.requests, self.asked, self.tokens = [], [], 0

    def answer(self, method, path, headers, body):
        if (method, path, headers["authorization"]) != ("POST", "/v1/chat/completions", "Bearer engine-key"):
            return Reply({}, 401)
        data = json.loads(body["messages"][1]["content"])
        with self.lock:
            self.requests.append(body)
            self.asked.append(data)
            number = len(self.asked)
        if isinstance(content := self.script(data), Reply):
            return content
        if not isinstance(content, str):
            content = json.dumps({"translations": content}, ensure_ascii=False)
        prompt, completion = sum(len(each["content"]) for each in body["messages"]) // 4, len(content) // 4 + 7
        with self.lock:
            self.tokens += prompt + completion
        usage = {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
        return Reply(
            {
                "choices": [{"message": {"content": content}, "finish_reason": self.finish_reason}],
                "usage": usage | {"completion_tokens_details": {"reasoning_tokens": 7}},
            },
            headers={"x-request-id": f"request-{number}"},
        )


def allow_ai(stack, api, cap=10**9):
    operator = stack.operator.client(api.tenant_id)
    request = spend_pb2.SetProcessingRequest(enabled=True, approval_reference="Test data")
    operator.ask(request, spend_pb2.SetProcessingResponse)
    if cap is not None:
        operator.ask(spend_pb2.SetCapRequest(tokens=cap), spend_pb2.SetCapResponse)
