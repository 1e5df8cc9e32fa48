"""For a table page whose visitor has been signed out, or has signed in, since it was drawn."""

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.eligibility import check_good_standing
from accounts.models import User
from core.errors import NotAllowedError
from tables.live.steps import BARRED
from tables.models import Seat

SALT = "tables.page"
KEY_SECONDS = 24 * 3600


def _sign_in_of(request: HttpRequest) -> str:
    """Changes each time that somebody signs in, and gives the session's key to nobody."""
    return salted_hmac(SALT, request.session.session_key or "", algorithm="sha256").hexdigest()


def page_key(request: HttpRequest) -> str:
    """Says whom a page was drawn for, which a ban or a closed account leaves no session to say."""
    return signing.dumps([request.user.pk, _sign_in_of(request)], salt=SALT)


@require_safe
@never_cache
def sign_in_news(request: HttpRequest, code: str) -> HttpResponse:
    """Whether the page has lost its sign-in, and whether reloading it would bring a seat back."""
    # Django deletes a cookie whose session is gone. Sent as another tab signs in, this request
    # would so delete the new cookie.
    request.COOKIES.pop(settings.SESSION_COOKIE_NAME, None)
    try:
        key = request.headers.get("X-Page-Key", "")
        user_id, sign_in = signing.loads(key, salt=SALT, max_age=KEY_SECONDS)
    except signing.BadSignature:
        return JsonResponse({"error": "This page is out of date. Reload it."}, status=400)
    seated = Seat.objects.filter(table__code=code, user_id=request.user.pk or 0).exists()
    return JsonResponse(
        {
            "signed_out": user_id not in (None, request.user.pk),
            "barred": _why_barred(user_id),
            "reload": seated and sign_in != _sign_in_of(request),
        }
    )


def _why_barred(user_id: int | None) -> str:
    """Only for those who cannot sign in to find out, since anybody may be at a signed-out page."""
    try:
        for user in User.objects.filter(pk=user_id or 0, is_active=False):
            check_good_standing(user)
    except NotAllowedError as cause:
        return f"{BARRED} {cause}"
    return ""
