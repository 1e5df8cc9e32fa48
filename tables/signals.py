from django.dispatch import Signal

# Sent after commit, with `table_id`. It may be lost, so a receiver must also sweep.
table_finished = Signal()
