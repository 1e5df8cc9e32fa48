"""The content security policy. A view that sets the header itself keeps its own."""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port

from core import site_address

Handler = Callable[[HttpRequest], HttpResponseBase]

SELF, NONE = "'self'", "'none'"


def _own_sockets(request: HttpRequest) -> list[str]:
    """Older Safari does not count these as 'self'."""
    try:
        host = request.get_host()
    except DisallowedHost:
        return []
    # The policy's grammar has no IPv6 addresses.
    return [] if "[" in host else [f"{'wss' if request.is_secure() else 'ws'}://{host}"]


def _is_trusted_by_browsers(request: HttpRequest) -> bool:
    host, _ = split_domain_port(request.META.get("HTTP_HOST", ""))
    return request.is_secure() or site_address.is_this_machine_only(host)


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


def content_security_policy(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        parts = (" ".join([name, *sources]) for name, sources in _policy(request, response).items())
        response.setdefault("Content-Security-Policy", "; ".join(parts))
        if _is_trusted_by_browsers(request):  # Elsewhere they ignore it, and log an error.
            response.setdefault("Cross-Origin-Opener-Policy", "same-origin")
        return response

    return handle
