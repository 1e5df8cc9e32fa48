"""How a page follows a job: static/js/study/jobs.js reads these answers."""

from typing import Any

from django.http import HttpRequest, JsonResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from study.jobs import asking
from study.models import Job


def state_of(job: Job) -> dict[str, Any]:
    """Whoever is given this can read the answer."""
    return {
        "url": reverse("study:job", args=[job.key]),
        "status": job.status,
        "percent": job.percent,
        "ahead": asking.jobs_ahead(job),
        "answer": job.answer,
        "error": job.error,
    }


def refusal(error: object, status: int = 429) -> JsonResponse:
    return JsonResponse({"status": Job.Status.FAILED, "error": str(error)}, status=status)


@require_safe
@never_cache
def job_state(request: HttpRequest, key: str) -> JsonResponse:
    if job := asking.find(key):
        return JsonResponse(state_of(job))
    return refusal("This analysis is no longer kept. Ask for it again.", 404)
