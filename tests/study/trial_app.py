from django.apps import AppConfig


def kinds():
    from study.jobs.kinds import Kind
    from study.models import Job

    jobs, priority = "tests.study.trial_jobs", Job.Priority
    return {
        "describe": Kind(f"{jobs}.describe", priority.TABLE, 1),
        "linger": Kind(f"{jobs}.linger", priority.LONG, 1, reports_progress=True),
        "spin": Kind(f"{jobs}.spin", priority.PAGE, 1, seconds=0),
    }


class TrialConfig(AppConfig):
    name = "tests.study"
    label = "trial"

    def ready(self):
        from study.jobs.kinds import KINDS

        KINDS.update(kinds())
