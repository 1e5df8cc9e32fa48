"""Every kind of job."""

from typing import NamedTuple

from study.models import Job


class Kind(NamedTuple):
    # A dotted path, so that only the analysis process imports it, and NumPy with it. It is called
    # with the job's arguments by name, returns JSON, and must be safe to call twice.
    function: str
    priority: Job.Priority
    per_hour: int  # New jobs for one user. A visitor gets a share.
    seconds: int = 20  # Of processor time.
    keep_seconds: int = 3600
    reports_progress: bool = False  # It also takes `progress(done, total)`.


KINDS = {
    "review": Kind(
        "study.reviews.making.make",
        Job.Priority.LONG,
        per_hour=30,
        seconds=180,
        keep_seconds=60,  # What it makes is stored as a Review.
        reports_progress=True,
    ),
    "advise": Kind("study.positions.advising.advise", Job.Priority.PAGE, per_hour=300),
    "coach": Kind("study.positions.advising.advise", Job.Priority.PAGE, per_hour=900),
    # Only the site asks for the rest.
    "expert_move": Kind("analysis.api.expert_move", Job.Priority.TABLE, 0, keep_seconds=60),
    "table_chances": Kind("analysis.api.chances_from_view", Job.Priority.PAGE, 0, keep_seconds=60),
    "count_chances": Kind("study.outlooks.counts.average_chances", Job.Priority.PAGE, 0),
    "puzzle": Kind("study.puzzles.judging.keep_if_clear", Job.Priority.LONG, 0),
}
