"""People as staff see them. No public page loads these."""

from django import template
from django.utils.html import format_html

from accounts.eligibility import bar_in_words
from accounts.models import User
from core.templatetags.ui import player

register = template.Library()
register.filter("bar", bar_in_words)


@register.filter
def at_the_desk(user: User) -> str:
    """Their legal name, and the public one that brackets and sheets show, if that differs."""
    if user.desk_name == user.name:
        return player(user)
    both = '<bdi class="name">{}</bdi> <span class="small name">(<bdi>{}</bdi>)</span>'
    return format_html(both, user.legal_name, user.name)
