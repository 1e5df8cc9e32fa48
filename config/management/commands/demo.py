from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand

from config.settings.environment import DEMO_PASSWORD, START_COMMAND, stored_secret
from tournaments import demo


class Command(BaseCommand):
    help = "Migrate, and add sample events and a staff login. Running it again adds nothing twice."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stderr.write("Preparing the demo…", style_func=str)
        call_command("migrate", verbosity=0)
        password = stored_secret(DEMO_PASSWORD, length=9)
        staff = demo.staff_user(password)
        demo.load(staff)
        shown = password if staff.check_password(password) else "(the one that you set)"
        self.stdout.write(f"Staff login: {demo.STAFF_EMAIL}  password: {shown}")
        own = f"For a site of your own, with none of the demo's data: {START_COMMAND.plain}"
        self.stderr.write(own, style_func=str)
