"""The venue in templates."""

from django import template
from django.template.context import RequestContext
from django.templatetags.static import static

from venue import files, profile
from venue.profile import Profile

register = template.Library()


@register.simple_tag(takes_context=True)
def venue_look(context: template.Context) -> Profile:
    """A page with no request tells of a fault, and must not wait for the database."""
    return profile.current() if isinstance(context, RequestContext) else profile.last_known()


@register.simple_tag(takes_context=True)
def venue_name(context: template.Context) -> str:
    return venue_look(context).title


@register.filter
def file(look: Profile, name: str) -> str:
    return files.url(name, look)


@register.filter
def icon(look: Profile) -> str:
    return files.url(files.ICON, look) if look.logo_digest else static("img/logo.svg")


@register.simple_tag(takes_context=True)
def venue_colours(context: template.Context) -> str:
    """The address of their stylesheet. Empty for the standard colours."""
    look = venue_look(context)
    return files.url(files.STYLES, look) if look.colour else ""
