"""/healthz and /metrics."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.signing import BadSignature
from django.db import Error
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import REGISTRY, CollectorRegistry, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from config import health
from tables.models import Table
from tournaments.models import Event


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    report = health.report()
    response = JsonResponse(report, status=200 if set(report.values()) == {health.OK} else 503)
    # Django would log each 503 as an error, and there is always one while a cluster starts.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response


class SiteCollector(Collector):
    """What is the same whichever process is asked."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        with suppress(BadSignature):
            silence = max(map(health.seconds_since_sweep, health.SWEEPS))
            yield GaugeMetricFamily("cutcard_sweep_age_seconds", "Since the last sweep", silence)
        playing = Table.objects.filter(status=Table.Status.PLAYING)
        with suppress(Error):  # The other figures matter most when the database is away.
            for name, meaning, rows in (
                ("tables_playing", "Tables in play", playing),
                ("tables_stuck", "Tables that failed to move on", playing.exclude(error="")),
                ("events_stuck", "Events that failed to move on", Event.objects.exclude(error="")),
            ):
                yield GaugeMetricFamily(f"cutcard_{name}", meaning, rows.count())


def _forget_dead_processes(folder: str) -> None:
    for file in Path(folder).glob("gauge_live*.db"):
        pid = int(file.stem.rpartition("_")[2])
        try:
            os.kill(pid, 0)
        except OSError:
            file.unlink(missing_ok=True)


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.CUTCARD_METRICS_TOKEN
    if not token:
        raise Http404
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        headers = {"WWW-Authenticate": "Bearer"}
        return HttpResponse("Send the metrics token.", "text/plain", 401, headers=headers)
    registry = CollectorRegistry()
    registry.register(SiteCollector())
    if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        _forget_dead_processes(folder)
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    return HttpResponse(generate_latest(registry), "text/plain; version=0.0.4; charset=utf-8")
