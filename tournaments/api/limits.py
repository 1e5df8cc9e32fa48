"""Limits on a request's size, a page's length, and how often anybody may ask."""

from collections.abc import Mapping
from io import BytesIO
from typing import IO, Any

from rest_framework import exceptions, pagination, parsers, throttling
from rest_framework.request import Request

from core import json_input, throttle

MAX_BODY_BYTES = 64 * 1024


class SmallJSONParser(parsers.JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        body = stream.read(MAX_BODY_BYTES + 1)
        if len(body) > MAX_BODY_BYTES:
            raise exceptions.ParseError(f"A request may have {MAX_BODY_BYTES:,} bytes at most.")
        try:
            parsed = super().parse(BytesIO(body), media_type, parser_context)
        except RecursionError:
            raise exceptions.ParseError("The JSON is nested too deeply.") from None
        if fault := json_input.fault_in(parsed):
            raise exceptions.ParseError(f"The JSON {fault}.")
        return parsed


class Pages(pagination.PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200


class Throttle(throttling.BaseThrottle):
    """For each user, or for each address without one."""

    per_minute = 600

    def allow_request(self, request: Request, view: Any) -> bool:
        who = request.user.pk or request.META.get("REMOTE_ADDR")
        return throttle.allow(f"api:{self.per_minute}:{who}", times=self.per_minute, seconds=60)

    def wait(self) -> float:
        return 60


class HeavyThrottle(Throttle):
    """For requests that write, or that replay a table."""

    per_minute = 60
