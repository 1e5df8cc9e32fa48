from celery import Celery

app = Celery("cutcard")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Any thread may queue a task, and Celery's "current app" is per thread.
app.set_default()
