from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX

from accounts.models import User
from accounts.names import bot_name, name_key


def bot_users(count: int) -> list[User]:
    """The first `count` bots, in order. Those that are missing are created."""
    wanted = [bot_name(number) for number in range(1, count + 1)]
    bots = _stored(wanted)
    if missing := [name for name in wanted if name not in bots]:
        # Another process may be creating the same ones.
        User.objects.bulk_create(map(_new_bot, missing), ignore_conflicts=True)
        bots |= _stored(missing)
    return [bots[name] for name in wanted]


def _stored(names: list[str]) -> dict[str, User]:
    batches = (names[start : start + 900] for start in range(0, len(names), 900))
    bots = User.objects.filter(kind=User.Kind.BOT)
    return {bot.name: bot for batch in batches for bot in bots.filter(name__in=batch)}


def _new_bot(name: str) -> User:
    return User(
        name=name, name_key=name_key(name), kind=User.Kind.BOT, password=UNUSABLE_PASSWORD_PREFIX
    )
