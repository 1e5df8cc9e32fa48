"""What a web process measures about itself (docs/monitoring.md)."""

from prometheus_client import Counter, Gauge, Histogram

_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)

move_seconds = Histogram(
    "cutcard_move_seconds", "From receiving a move to sending it on, stored", buckets=_BUCKETS
)
timer_lag_seconds = Histogram(
    "cutcard_timer_lag_seconds", "From a table's deadline to its step, stored", buckets=_BUCKETS
)
open_sockets = Gauge("cutcard_open_sockets", "WebSockets", ["kind"], multiprocess_mode="livesum")
dropped_sockets = Counter("cutcard_dropped_sockets", "Sockets that the server closed", ["code"])
lag_seconds = Gauge(
    "cutcard_lag_seconds", "A player's longest wait in the last second", multiprocess_mode="livemax"
)
shed_requests = Counter("cutcard_shed_requests", "Requests answered with busy", ["lane"])
longest_collection_seconds = Gauge(
    "cutcard_longest_collection_seconds", "Of garbage, since the start", multiprocess_mode="livemax"
)
