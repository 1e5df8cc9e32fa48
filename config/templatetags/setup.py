"""What pages say of a site that is the demo, or is not wholly set up."""

from django import template
from django.conf import settings

import venue
from config.settings.environment import START_COMMAND
from config.setup import claiming

register = template.Library()


@register.simple_tag
def way_out_of_the_demo() -> str:
    return START_COMMAND.plain if settings.CUTCARD_DEMO else ""


@register.simple_tag
def mail_goes_nowhere() -> bool:
    return settings.EMAIL_BACKEND == "django.core.mail.backends.filebased.EmailBackend"


@register.simple_tag
def awaits_set_up() -> bool:
    return not venue.current().name and claiming.is_awaited()
