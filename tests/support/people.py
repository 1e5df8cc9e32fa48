from datetime import date

from allauth.account.models import EmailAddress
from django.contrib.auth.models import Permission
from django.utils.text import slugify

from accounts.models import User

PASSWORD = "seven seats at the felt"


def make_user(name="Ada", *, born=date(1990, 5, 17), staff=False, **extra):
    """An adult with a confirmed address and an empty wallet. Staff start with no permission."""
    extra.setdefault("is_staff", staff)
    email = extra.pop("email") if "email" in extra else _free_address(name)
    user = User.objects.create_user(email, name, born, extra.pop("password", PASSWORD), **extra)
    if user.email:
        EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
    return user


def make_staff(name, *permissions):
    """Staff with just these permissions, each written as "app.codename"."""
    user = make_user(name, staff=True)
    for permission in permissions:
        app, codename = permission.split(".")
        user.user_permissions.add(
            Permission.objects.get(content_type__app_label=app, codename=codename)
        )
    return user


def _free_address(name):
    address = f"{slugify(name) or 'player'}@example.com"
    if User.objects.filter(email=address).exists():
        return f"{User.objects.count()}.{address}"
    return address
