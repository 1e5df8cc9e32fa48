"""Mail in the venue's look. The text stays the message, and the HTML only frames it."""

import re
from contextlib import suppress
from email.mime.image import MIMEImage
from email.utils import formataddr, parseaddr

from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string

from venue import files, palette, profile
from venue.models import Venue

_LOGO_ID = "logo@venue"


def in_house_style(message: EmailMultiAlternatives, site: str) -> EmailMultiAlternatives:
    """Only addresses on `site` become links, so a name or a message can make none."""
    look = profile.current()
    if not (look.name or look.logo_digest or look.colour or look.sponsors):
        return message
    sender, address = parseaddr(message.from_email)
    if look.name and sender in ("", profile.PRODUCT):
        with suppress(UnicodeError):  # An address with accents keeps the sender as it is.
            message.from_email = formataddr((look.name, address))
    shades = palette.shades(look.colour or palette.STANDARD)
    context = {
        "look": look,
        "subject": message.subject,
        "lines": [
            re.split(rf"({re.escape(site)}/[!-~]*[\w/=])", line)
            for line in str(message.body).strip().splitlines()
        ],
        "band": shades["brand-deep"][0],
        "link": shades["accent"][0],
        "logo_id": _LOGO_ID if _attach_logo(message, look) else "",
    }
    message.attach_alternative(render_to_string("venue/mail.html", context), "text/html")
    if signature := [line for line in (look.name, *look.sponsor_lines) if line]:
        message.body = "\n".join([str(message.body).rstrip(), "", "-- ", *signature, ""])
    return message


def _attach_logo(message: EmailMultiAlternatives, look: profile.Profile) -> bool:
    """In the mail itself, since its reader may not be able to reach the site."""
    if not look.logo_digest:
        return False
    try:
        picture = MIMEImage(files.contents(files.MAIL_LOGO, look), "png")
    except Venue.DoesNotExist:
        return False
    picture["Content-ID"], picture["Content-Disposition"] = f"<{_LOGO_ID}>", "inline"
    message.mixed_subtype = "related"  # type: ignore[attr-defined]
    message.attach(picture)
    return True
