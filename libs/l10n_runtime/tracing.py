"""OpenTelemetry traces. Until an OTLP endpoint is set, nothing of it is imported and `begin` gives None.

Spans hold what logs hold: ids, codes and route patterns.
"""

import os
from collections.abc import Mapping
from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from opentelemetry.trace import Span

HEADER = "traceparent"
# The current span, in W3C's form, to hand on with a call or an event.
parent: ContextVar[str] = ContextVar(HEADER, default="")


class _Tracer:
    def __init__(self, service: str) -> None:
        from opentelemetry import trace
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
        from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

        # Not made the global provider, which libraries would use to record paths, queries and error messages.
        self.provider: TracerProvider = TracerProvider(
            resource=Resource.create({"service.name": f"l10n-{service}"}), shutdown_on_exit=False
        )
        self.provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer, self._propagator = self.provider.get_tracer("l10n"), TraceContextTextMapPropagator()
        self._trace, self.failed = trace, trace.StatusCode.ERROR

    def begin(self, name: str, kind: str, caller: str) -> "Span":
        span = self._tracer.start_span(name, self._propagator.extract({HEADER: caller}), self._trace.SpanKind[kind])
        carrier: dict[str, str] = {}
        self._propagator.inject(carrier, self._trace.set_span_in_context(span))
        parent.set(carrier.get(HEADER, ""))
        return span


_tracer: _Tracer | None = None


def configure(service: str) -> None:
    global _tracer  # noqa: PLW0603
    if os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"):
        _tracer = _Tracer(service)


def is_on() -> bool:
    return _tracer is not None


def begin(name: str, caller: str, kind: Literal["SERVER", "CONSUMER"] = "SERVER") -> "Span | None":
    """Starts a child of the span `caller`, or a new trace, and makes it the `parent`."""
    return _tracer.begin(name, kind, caller) if _tracer else None


def end(span: "Span", attributes: Mapping[str, str | int], *, failed: bool) -> None:
    span.set_attributes(attributes)
    if failed and _tracer:
        span.set_status(_tracer.failed)
    span.end()
    parent.set("")


def flush() -> None:
    if _tracer:
        _tracer.provider.shutdown()
