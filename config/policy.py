"""The content security policy. A view that sets the header itself keeps its own."""

from collections.abc import Callable
from typing import Any

from asgiref.sync import iscoroutinefunction
from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase
from django.utils.decorators import sync_and_async_middleware

SELF, NONE = "'self'", "'none'"


def _own_sockets(request: HttpRequest) -> list[str]:
    """Older Safari does not count these as 'self'."""
    try:
        host = request.get_host()
    except DisallowedHost:
        return []
    # The policy's grammar has no IPv6 addresses.
    return [] if "[" in host else [f"{'wss' if request.is_secure() else 'ws'}://{host}"]


def _policy(request: HttpRequest, response: HttpResponseBase) -> dict[str, list[str]]:
    policy = {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],  # The authenticator's QR code.
        "connect-src": [SELF, *_own_sockets(request)],
        "form-action": [SELF],
        "object-src": [NONE],
        "base-uri": [NONE],
    }
    if not getattr(response, "xframe_options_exempt", False):
        same_origin = response.get("X-Frame-Options") == "SAMEORIGIN"
        policy["frame-ancestors"] = [SELF if same_origin else NONE]
    if request.resolver_match and request.resolver_match.namespace == "deposits":
        # Browsers hold a form's redirects to the policy too, and processors chain theirs.
        policy["form-action"] += ["https:", settings.CUTCARD_SITE_URL]
        for directive in ("default-src", "img-src", "connect-src", "form-action"):
            policy[directive] += settings.CUTCARD_PAYMENT_ORIGINS
    return policy


def _protect(request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
    parts = (" ".join([name, *sources]) for name, sources in _policy(request, response).items())
    response.setdefault("Content-Security-Policy", "; ".join(parts))
    return response


@sync_and_async_middleware
def content_security_policy(get_response: Callable[[HttpRequest], Any]) -> Callable[..., Any]:
    def handle(request: HttpRequest) -> HttpResponseBase:
        return _protect(request, get_response(request))

    async def handle_async(request: HttpRequest) -> HttpResponseBase:
        return _protect(request, await get_response(request))

    return handle_async if iscoroutinefunction(get_response) else handle
