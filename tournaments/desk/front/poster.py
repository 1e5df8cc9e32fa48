"""An event's poster, with a QR code that leads to its page."""

from urllib.parse import urlsplit

from django.http import HttpResponse
from django.shortcuts import render

from core import signpost, site_address
from tournaments.desk.pages import StaffRequest
from tournaments.events import access, terms
from tournaments.models import Event
from tournaments.money import prize_pool

PRIZES_SHOWN = 3
LONG_NAME = 40


def poster(request: StaffRequest, event: Event) -> HttpResponse:
    path = access.invitation_path(event) if event.private else event.get_absolute_url()
    site = site_address.to_pass_on(request)
    field = terms.advertised_field(event)
    prizes = prize_pool.prize_table(event, field)[:PRIZES_SHOWN]
    context = {
        "event": event,
        "title": "Poster",
        "signpost": signpost.to(site + path),
        "is_local": site_address.is_this_machine_only(urlsplit(site).hostname or ""),
        "has_long_name": len(event.name) > LONG_NAME,
        # Only what holds however many come.
        "prizes": [one for one in prizes if one.item or (one.fixed and one.percent == "0")],
    }
    return render(request, "admin/desk/front/sheets/poster.html", context)
