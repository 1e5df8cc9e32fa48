from django.urls import path, re_path

from study.jobs import polling
from study.reviews import pages as reviews

app_name = "study"
urlpatterns = [
    path("analysis/jobs/<slug:key>/", polling.job_state, name="job"),
    re_path(r"^tables/(?P<code>\w+)/review/(?P<number>[1-8])/$", reviews.review, name="review"),
    re_path(r"^tables/(?P<code>\w+)/retry/(?P<seq>[0-9]{1,9})/$", reviews.retry, name="retry"),
    path("my/reviews/", reviews.own_reviews, name="own_reviews"),
]
