from urllib.parse import urlencode

from django import template
from django.http import HttpRequest

register = template.Library()


@register.filter
def come_back(request: HttpRequest | str) -> str:
    """The query that returns somebody to this page once they have signed in."""
    if not isinstance(request, HttpRequest):
        return ""
    signing_in = request.path.startswith("/accounts/")
    target = request.GET.get("next", "/") if signing_in else request.get_full_path()
    return "" if target == "/" else f"?{urlencode({'next': target})}"
