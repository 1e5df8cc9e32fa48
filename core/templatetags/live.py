"""Marking up a live page (core.serving.sharing)."""

from datetime import datetime
from functools import cache
from urllib.parse import urlencode

from django import template
from django.contrib.staticfiles.storage import staticfiles_storage as static
from django.template.base import Parser, Token
from django.template.context import RequestContext
from django.utils.html import format_html_join

from core.serving.sharing import Rendering, rendering_of
from core.serving.static import files

register = template.Library()


def _rendering(context: template.Context) -> Rendering:
    return rendering_of(context.request) if isinstance(context, RequestContext) else Rendering()


class SharedNode(template.Node):
    def __init__(self, nodelist: template.NodeList, line: int) -> None:
        self.nodelist, self._line = nodelist, line

    def render(self, context: template.Context) -> str:
        rendering = _rendering(context)
        name = f"{self.origin.name}:{self._line}"
        part = rendering.shared(name, lambda: self.nodelist.render(context))
        rendering.parts.append(part)
        return part


@register.tag
def shared(parser: Parser, token: Token) -> SharedNode:
    """Goes round elements that each have an `id` and `data-live`, and are the same for all."""
    nodelist = parser.parse(("endshared",))
    parser.delete_first_token()
    return SharedNode(nodelist, token.lineno or 0)


@register.simple_tag(takes_context=True)
def changes_at(context: template.Context, moment: datetime | None) -> str:
    """Some changes come with the clock alone: a ticket that comes up, a screen's next page."""
    _rendering(context).changes_at = moment or None
    return ""


@register.simple_tag
def prefetch(*prefixes: str) -> str:
    """Has an idle browser fetch the static files whose names start so."""
    return _links(prefixes, static.url(""))


@cache
def _links(prefixes: tuple[str, ...], root: str) -> str:
    names = sorted([root + name] for name in files() if name.startswith(prefixes))
    return format_html_join("", '<link rel="prefetch" href="{}">', names)


@register.simple_tag(takes_context=True)
def socket_query(context: template.Context) -> str:
    return urlencode(_rendering(context).socket_query or {"address": ""})
