"""A client that does what the API's docs ask: it sends a request again, with the same key, until it is answered."""

import time
import uuid
from collections import Counter

import httpx

from tests.support.api import Api, ok

_PATIENCE_SECONDS = 90


class RetryingApi(Api):
    def __init__(self, api):
        super().__init__(api.base_url, api.tenant_id, api.api_key)
        self.retries = Counter()
        self.longest_wait = self.slowest_refusal = 0.0

    def build_request(self, method, url, **options):
        request = super().build_request(method, url, **options)
        request.headers.setdefault("X-Request-Id", uuid.uuid4().hex)
        return request

    def send(self, request, **options):
        began = time.monotonic()
        while True:
            sent_at = time.monotonic()
            try:
                response = super().send(request, **options)
            except httpx.TransportError:
                reason = "connection lost"
            else:
                if not (reason := _reason_to_retry(response)):
                    self.longest_wait = max(self.longest_wait, time.monotonic() - began)
                    return response
                assert "Retry-After" in response.headers, response.text
            self.retries[reason] += 1
            self.slowest_refusal = max(self.slowest_refusal, time.monotonic() - sent_at)
            assert time.monotonic() - began < _PATIENCE_SECONDS, f"{request.method} {request.url.path}: {reason}"
            time.sleep(0.1)  # Sooner than Retry-After, so that more requests meet a program that is half up.


class Client:
    """Has a project of its own, and keeps account of what was acknowledged."""

    def __init__(self, admin):
        self.api = RetryingApi(admin)
        self.project = self.api.new_project()
        self.events = {}  # The audit actions of each request, by its id.
        self.done = Counter()

    def acknowledge(self, kind, response, events):
        body = ok(response)
        self.events[response.request.headers["X-Request-Id"]] = Counter(events)
        self.done[kind] += 1
        return body


def _reason_to_retry(response):
    if response.status_code == 503:
        return "503"
    if response.status_code == 409 and response.json()["code"] == "idempotency_in_progress":
        return "409 in progress"
    return None
