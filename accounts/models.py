from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import PermissionsMixin
from django.db import models


class User(AbstractBaseUser, PermissionsMixin):
    class Kind(models.TextChoices):
        PLAYER = "player"
        BOT = "bot"
        WALK_IN = "walk_in"

    email = models.EmailField(unique=True, null=True, blank=True)
    name = models.CharField("public name", max_length=40)
    born = models.DateField("date of birth", null=True, blank=True)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PLAYER)
    time_zone = models.CharField(max_length=64, blank=True)
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False)

    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name

    @property
    def is_bot(self) -> bool:
        return self.kind == self.Kind.BOT
