"""A stand-in for Futex on a loopback socket. It can show only that we keep to our own assumptions."""

import hashlib
import hmac
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

API_KEY, POLICY_ID, SECRET = "futex_sk_test", "pol_test", "webhook secret"


class FakeFutex(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.decisions, self.calls = {}, []
        self.lock = threading.Lock()
        self.recover()

    def recover(self):
        # `fault` is a status and a body to answer with, or "hang up". `answering` holds replies back while it is clear.
        self.fault, self.answering = None, threading.Event()
        self.answering.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A service that a test has killed does not read its reply."""

    @property
    def settings(self):
        url = f"http://127.0.0.1:{self.server_port}"
        return {
            "FUTEX_URL": url,
            "FUTEX_API_KEY": API_KEY,
            "FUTEX_POLICY_ID": POLICY_ID,
            "FUTEX_WEBHOOK_SECRET": SECRET,
        }

    def decide(self, decision_id, status, **more):
        self.decisions[decision_id] |= {"status": status, **more}

    def submissions(self, request_id):
        """The bodies, as bytes."""
        return [body for _, path, body in self.calls if path == "/v1/decisions" and request_id.encode() in body]

    def reads(self, decision_id):
        return self.calls.count(("GET", f"/v1/decisions/{decision_id}", b""))

    def answer(self, method, path, body):
        if (method, path) == ("POST", "/v1/decisions"):
            key = json.loads(body)["idempotency_key"]
            known = [decision for decision in self.decisions.values() if decision["idempotency_key"] == key]
            new = {"decision_id": f"dec_{secrets.token_hex(16)}", "status": "pending", "idempotency_key": key}
            decision = known[0] if known else new | {"context_hash": f"hash-of-{key}"}
            return 201, self.decisions.setdefault(decision["decision_id"], decision)
        decision = self.decisions[path.split("/")[3]]
        if path.endswith("/cancel"):
            decision["status"] = "cancelled"
        return 200, decision


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        futex, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with futex.lock:
            if self.headers["Authorization"] != f"Bearer {API_KEY}":
                answer = 401, {}
            else:
                answer = futex.fault or futex.answer(self.command, self.path, body)
            futex.calls.append((self.command, self.path, body))
        futex.answering.wait(30)
        if answer != "hang up":
            content = json.dumps(answer[1]).encode()
            self.send_response(answer[0])
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


def send_webhook(stack, decision_id, *, event_id=None, timestamp=None, secret=SECRET, body=None, headers=None):
    body = body or json.dumps({"decision_id": decision_id, "status": "approved"}).encode()
    timestamp = str(int(time.time()) if timestamp is None else timestamp)
    signature = hmac.new(secret.encode(), timestamp.encode() + b"." + body, hashlib.sha256).hexdigest()
    signed = {
        "X-HITL-Signature": f"sha256={signature}",
        "X-HITL-Timestamp": timestamp,
        "X-HITL-Event-Id": event_id or secrets.token_hex(8),
    }
    return httpx.post(
        f"{stack.url}/v1/futex/webhook",
        content=body,
        headers=signed | (headers or {}),
        trust_env=False,
        verify=False,
        timeout=60,
    )
