from datetime import date
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models import Q

from accounts import members, names
from core import clock
from core.prepared import prepared

_KEYED = {"name", "legal_name", "member_number", "phone"}
_KEYS = {"name_key", "desk_key", "search_key"}


@prepared
def _by_key(pk: int) -> "models.QuerySet[User]":
    return User.objects.filter(pk=pk)


class UserManager(BaseUserManager["User"]):
    def get(self, *args: Any, **kwargs: Any) -> "User":
        """Django asks this of each signed-in request, by key."""
        by_key = self is User.objects and not args and kwargs.keys() == {"pk"}
        found = by_key and type(kwargs["pk"]) is int and _by_key(kwargs["pk"])
        return found[0] if found else super().get(*args, **kwargs)

    def create_user(
        self,
        email: str | None,
        name: str,
        born: date | None,
        password: str | None = None,
        **extra: Any,
    ) -> "User":
        user = self.model(email=email, name=names.clean_name(name), born=born, **extra)
        user.set_password(password)
        user.save(using=self._db)
        return user

    def create_superuser(
        self,
        email: str,
        name: str,
        born: date | None = None,
        password: str | None = None,
        **extra: Any,
    ) -> "User":
        rights = {"is_staff": True, "is_superuser": True}
        user = self.create_user(email, name, born, password, **(extra | rights))
        # Whoever runs this command vouches for the address: mail may not be set up yet.
        user.emailaddress_set.create(email=user.email, primary=True, verified=True)  # type: ignore[attr-defined]
        return user


class User(AbstractBaseUser, PermissionsMixin):
    class Kind(models.TextChoices):
        PLAYER = "player"
        BOT = "bot"
        WALK_IN = "walk_in", "Walk-in"

    # Null rather than empty, so that many people can be without one.
    email = models.EmailField(unique=True, null=True, blank=True)
    name = models.CharField("public name", max_length=names.MAX_LENGTH)
    name_key = models.TextField(editable=False, default="")
    born = models.DateField("date of birth", null=True, blank=True)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PLAYER)
    time_zone = models.CharField(max_length=64, blank=True)
    is_active = models.BooleanField("active", default=True)
    is_staff = models.BooleanField("staff", default=False, help_text="May open the admin site.")
    joined_at = models.DateTimeField("joined", default=clock.now, editable=False)
    excluded_until = models.DateTimeField("self-excluded until", null=True, blank=True)
    banned_at = models.DateTimeField("banned", null=True, blank=True)
    ban_reason = models.CharField(max_length=200, blank=True)
    closed_at = models.DateTimeField("closed", null=True, blank=True)

    # For staff and the person alone (docs/members.md).
    legal_name = models.CharField(max_length=members.MAX_LEGAL_NAME_LENGTH, blank=True)
    member_number = models.CharField(
        max_length=members.MAX_NUMBER_LENGTH, unique=True, null=True, blank=True
    )
    phone = models.CharField(max_length=members.MAX_PHONE_LENGTH, blank=True)
    id_checked_at = models.DateTimeField("ID checked", null=True, blank=True)
    id_checked_by = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )
    has_public_profile = models.BooleanField(default=True)
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, editable=False, related_name="duplicates"
    )
    desk_key = models.TextField(editable=False, default="")
    search_key = models.TextField(editable=False, default="")

    has_a_new_address = False  # only while it is being saved

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

    class Meta:
        permissions = [("ban_user", "Can ban a user and lift a ban")]
        indexes = [models.Index(fields=["desk_key"], name="accounts_desk_key")]
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "name_key"],
                condition=~Q(kind="walk_in") & ~Q(name_key=""),
                name="accounts_unique_name",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        self.tidy()
        if _KEYED.intersection(options.get("update_fields") or ()):
            options["update_fields"] = {*options["update_fields"], *_KEYS}
        is_renamed = not self._state.adding and "name" in (options.get("update_fields") or ["name"])
        super().save(**options)
        if is_renamed:  # An entry or a ledger line that stayed with one shows no outdated name.
            shown = {"name": self.name, "name_key": self.name_key}
            keys = {"desk_key": members.desk_key(self.name)}
            keys["search_key"] = members.search_key(self.name, number=None, phone="")
            self.duplicates.update(**shown, **keys)

    def tidy(self) -> None:
        self.email = self.email.strip().lower() if self.email else None
        self.member_number = self.member_number or None
        self.name_key = names.name_key(self.name)
        self.desk_key = members.desk_key(self.desk_name)
        self.search_key = members.search_key(
            self.desk_name, self.name, number=self.member_number, phone=self.phone
        )

    @property
    def desk_name(self) -> str:
        """For staff pages and receipts. `name` is the only one that the public may see."""
        return self.legal_name or self.name

    def get_short_name(self) -> str:
        return self.name

    @property
    def is_bot(self) -> bool:
        return self.kind == self.Kind.BOT

    @property
    def is_walk_in(self) -> bool:
        return self.kind == self.Kind.WALK_IN


class Member(User):
    """A person as the desk sees them, which needs no right to manage users."""

    class Meta:
        proxy = True
        default_permissions = []


class FormerAddress(models.Model):
    """A keyed hash of an address that an account has given up. See `accounts/addresses.py`."""

    user = models.ForeignKey(User, models.CASCADE, related_name="former_addresses")
    digest = models.CharField(max_length=64, db_index=True)

    class Meta:
        default_permissions = []
        constraints = [
            models.UniqueConstraint(fields=["user", "digest"], name="accounts_one_former")
        ]

    def __str__(self) -> str:
        return f"Former address of user {self.user_id}"
