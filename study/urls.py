from django.urls import path, re_path

from study import coach
from study.board import views as board
from study.jobs import polling
from study.puzzles import views as puzzles
from study.reviews import pages as reviews

app_name = "study"
urlpatterns = [
    path("analysis/jobs/<slug:key>/", polling.job_state, name="job"),
    re_path(r"^tables/(?P<code>\w+)/review/(?P<number>[1-8])/$", reviews.review, name="review"),
    re_path(r"^tables/(?P<code>\w+)/retry/(?P<seq>[0-9]{1,9})/$", reviews.retry, name="retry"),
    re_path(r"^tables/(?P<code>\w+)/board/(?P<seq>[0-9]{1,9})/$", reviews.to_board, name="look"),
    path("my/reviews/", reviews.own_reviews, name="own_reviews"),
    path("analysis/", board.board_page, name="board"),
    path("puzzles/", puzzles.daily_puzzle, name="daily_puzzle"),
    path("puzzles/<slug:key>/", puzzles.puzzle_page, name="puzzle"),
    path("tables/<slug:code>/coach/", coach.coach_says, name="coach"),
]
