"""Prometheus metrics. Until L10N_METRICS_PORT is set, its client is not imported and recording does nothing.

Labels take a few fixed values each: never a tenant, or anything that a user typed.
"""

from typing import Any, Literal

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, 120)
_RECORDERS = {"Counter": "inc", "Gauge": "set", "Histogram": "observe"}


class Metric:
    """Declared when its module is imported, and so before `enable`."""

    def __init__(self, kind: Literal["Counter", "Gauge", "Histogram"], name: str, meaning: str, *labels: str) -> None:
        self._kind, self._definition = kind, (name, meaning, labels)
        self._family: Any = None
        self._recorders: dict[tuple[object, ...], Any] = {}
        _declared.append(self)

    def record(self, value: float, *labels: object) -> None:
        if self._family is None:
            return
        if (recorder := self._recorders.get(labels)) is None:
            series = self._family.labels(*labels) if labels else self._family
            recorder = self._recorders[labels] = getattr(series, _RECORDERS[self._kind])
        recorder(value)

    def register(self, client: Any) -> None:
        options = {"buckets": _SECONDS} if self._kind == "Histogram" else {}
        self._family = getattr(client, self._kind)(*self._definition, **options)


_declared: list[Metric] = []


def enable() -> None:
    import prometheus_client

    prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
    for metric in _declared:
        metric.register(prometheus_client)
