"""A closed loop of HTTP requests, light enough to leave the cores to the server."""

import asyncio
import statistics
import time
import uuid
from dataclasses import dataclass

import uvloop


@dataclass(frozen=True)
class Load:
    per_second: float
    p50_ms: float
    p99_ms: float


def load(api, request_for, *, clients, seconds=4):
    """`request_for(number)` gives the method, the path and the JSON body's bytes. Every answer must be a success."""
    head = f"Host: bench\r\nAuthorization: Bearer {api.api_key}\r\nL10n-Tenant: {api.tenant_id}\r\n"
    times, numbers = [], iter(range(1_000_000))

    async def client(stop_at):
        reader, writer = await asyncio.open_connection(api.base_url.host, api.base_url.port)
        while time.perf_counter() < stop_at:
            method, path, body = request_for(next(numbers))
            extra = f"Idempotency-Key: {uuid.uuid4()}\r\nContent-Type: application/json\r\n" if body else ""
            began = time.perf_counter()
            writer.write(
                f"{method} {path} HTTP/1.1\r\n{head}{extra}Content-Length: {len(body)}\r\n\r\n".encode() + body
            )
            headers = await reader.readuntil(b"\r\n\r\n")
            answer = await reader.readexactly(int(headers.split(b"content-length: ")[1].split(b"\r")[0]))
            times.append((time.perf_counter() - began) * 1000)
            assert headers.startswith(b"HTTP/1.1 2"), answer
        writer.close()

    async def run():
        began = time.perf_counter()
        await asyncio.gather(*(client(began + seconds) for _ in range(clients)))
        return time.perf_counter() - began

    elapsed = uvloop.run(run())
    return Load(len(times) / elapsed, statistics.median(times), sorted(times)[int(len(times) * 0.99)])
