from django.urls import path

from study.jobs import polling

app_name = "study"
urlpatterns = [
    path("analysis/jobs/<slug:key>/", polling.job_state, name="job"),
]
