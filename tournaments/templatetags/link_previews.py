"""What a chat or a social site shows for a link: Open Graph's title, description and picture."""

from typing import Any

from django import template
from django.core.exceptions import DisallowedHost
from django.template.defaultfilters import date as format_date
from django.utils.text import Truncator

import venue
from tournaments.events import access
from tournaments.models import Event, Season
from venue import files
from wallet.money import format_money, is_play_money

register = template.Library()

DESCRIPTION_LENGTH = 200
_USUAL = "Enter a blackjack tournament, follow it live, and check every shuffle afterwards."
_PRIVATE = "A private tournament"


def _is_private(context: template.Context) -> bool:
    if isinstance(event := context.get("event"), Event):
        return event.private or event.status == Event.Status.DRAFT
    return access.INVITATION_PARAMETER in context["request"].GET  # Such as a table or a proof.


@register.simple_tag(takes_context=True)
def discreet_title(context: template.Context) -> str:
    """In place of the page's own. Whatever fetches a link to show its title is not signed in."""
    is_hidden = "request" in context and _is_private(context)
    return _PRIVATE if is_hidden and not context["user"].is_authenticated else ""


@register.inclusion_tag("venue/_link_preview.html", takes_context=True)
def link_preview(context: template.Context) -> dict[str, Any]:
    """A link to a private event may be pasted anywhere, so its preview tells nothing of it."""
    try:
        request = context["request"]
        site = request.build_absolute_uri("/").removesuffix("/")
    except (KeyError, DisallowedHost):  # A page that tells of a fault.
        return {}
    look, about = venue.current(), context.get("event") or context.get("season")
    is_private = _is_private(context)
    title, description = (
        f"Blackjack tournaments at {look.name}" if look.name else look.title,
        _USUAL,
    )
    if is_private:
        title, description = _PRIVATE, "Open the link to see it."
    elif isinstance(about, Event):
        title, description = about.name, f"{_in_brief(about)} {about.description}"
    elif isinstance(about, Season):
        title, description = about.name, about.description or "A season of blackjack tournaments."
    return {
        "site": look.title,
        "title": title,
        "description": Truncator(" ".join(description.split())).chars(DESCRIPTION_LENGTH),
        # Any other page's path may hold a secret, such as that of a link to reset a password.
        "url": site + request.path if about and not is_private else "",
        "image": site + files.url(files.PREVIEW, look),
        "is_private": is_private,
    }


def _in_brief(event: Event) -> str:
    starts = event.starts_at and event.starts_at.astimezone(event.zone)
    when = (
        f"on {format_date(starts, 'l j F Y, H:i T')}" if starts else "that starts when it is full"
    )
    where = f", at {event.venue}" if event.venue else ""
    price = f"Entry {format_money(event.cost)}{' in play money' * is_play_money()}."
    if event.has_ended:
        price = "Cancelled." if event.status == Event.Status.CANCELLED else "See who won."
    elif not event.cost:
        price = "Free to enter."
    return f"A blackjack tournament {when}{where}. {price}"
