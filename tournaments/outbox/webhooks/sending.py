"""Delivering webhooks' letters, signed as Standard Webhooks describes."""

import hmac
import logging
import time
from base64 import b64decode, b64encode
from datetime import timedelta

import orjson
from django.db.models import Q, QuerySet

from core import bulk, clock, throttle
from core.errors import NotAllowedError
from tournaments.models import Letter, Webhook, new_webhook_secret
from tournaments.outbox import letters
from tournaments.outbox.webhooks import news, posting

logger = logging.getLogger(__name__)

# A slow receiver holds up the others for one turn, and a silent one then rests.
TURN_SECONDS: float = 3
REST_SECONDS = 60
KEEP_DAYS = 30
TESTS_A_MINUTE = 6


def send_due() -> None:
    awake = Q(rests_until=None) | Q(rests_until__lte=clock.now())
    for webhook in Webhook.objects.filter(awake, is_on=True).order_by("pk"):
        turn_ends = time.monotonic() + TURN_SECONDS
        for letter in letters.leased(webhook.letters.all()):
            if _deliver(webhook, letter).status is None:
                Webhook.objects.filter(pk=webhook.pk).update(rests_until=clock.after(REST_SECONDS))
                break
            if time.monotonic() >= turn_ends:
                break


def signature(secret: str, key: str, timestamp: int, body: bytes) -> str:
    signed = f"{key}.{timestamp}.".encode() + body
    digest = hmac.digest(b64decode(secret.removeprefix("whsec_")), signed, "sha256")
    return f"v1,{b64encode(digest).decode()}"


def _deliver(webhook: Webhook, letter: Letter) -> posting.Answer:
    body, now = orjson.dumps(news.body(letter)), int(clock.now().timestamp())
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Cutcard",
        "Webhook-Id": letter.key,
        "Webhook-Timestamp": str(now),
        "Webhook-Signature": signature(webhook.secret, letter.key, now, body),
    }
    answer = posting.post(webhook.url, body, headers)
    outcome = f"{answer.status or ''} {answer.words}".strip()[:300]
    if answer.is_success:
        letters.mark_sent(letter, outcome)
    else:
        # Not its address, which may hold a token.
        logger.warning("Webhook %s did not take a letter (%s)", webhook.pk, answer.status)
        letters.mark_failed(letter, outcome)
    return answer


def send_test(webhook: Webhook) -> posting.Answer:
    """Now, and once."""
    if not throttle.allow("webhook-tests", times=TESTS_A_MINUTE, seconds=60):
        raise NotAllowedError(f"That is more than {TESTS_A_MINUTE} tests a minute. Wait a moment.")
    return _deliver(webhook, news.ping(webhook))


def failed(webhook: Webhook) -> QuerySet[Letter]:
    """Those that were tried in vain, whether or not they will be tried again."""
    return webhook.letters.filter(sent_at=None).exclude(outcome="").exclude(kind=news.PING)


def retry(webhook: Webhook, key: str = "") -> int:
    """That one, or all that have failed. Each is due now, with all its attempts again."""
    Webhook.objects.filter(pk=webhook.pk).update(rests_until=None)
    chosen = failed(webhook).filter(key=key) if key else failed(webhook)
    return chosen.update(attempts=0, due_at=clock.now(), outcome="")


def renew_secret(webhook: Webhook) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(secret=new_webhook_secret())


def clear_old() -> None:
    old = Letter.objects.filter(
        webhook__isnull=False, stored_at__lt=clock.now() - timedelta(days=KEEP_DAYS)
    )
    for some in bulk.batches(bulk.keys(old)):
        Letter.objects.filter(pk__in=some).delete()
