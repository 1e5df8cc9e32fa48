import os
import secrets
import tempfile
from pathlib import Path
from typing import NamedTuple

from django.core.exceptions import ImproperlyConfigured

from config.settings.reading import flag, text, whole_number

BASE_DIR = Path(__file__).resolve().parents[2]
# A wheel carries the templates and static files inside this package.
_INSTALLED = (BASE_DIR / "config/static").is_dir()
ASSETS_DIR = BASE_DIR / "config" if _INSTALLED else BASE_DIR


class StartCommand(NamedTuple):
    plain: str
    for_a_room: str


START_COMMAND = (
    StartCommand("cutcard start", "cutcard start --lan")
    if _INSTALLED
    else StartCommand("make start", "make start ARGS=--lan")
)
DEMO_PASSWORD = "demo-password"  # a file, in a data folder that holds the demo


def _usual_data_dir() -> Path:
    if _INSTALLED:
        return Path(text("XDG_DATA_HOME") or Path.home() / ".local/share", "cutcard")
    return BASE_DIR / "data"


def own_site_dir() -> Path:
    """Beside the demo's folder and not in it, since people delete that one to start afresh."""
    return _usual_data_dir().with_name("cutcard-site" if _INSTALLED else "site-data")


def _data_dir() -> Path:
    chosen = text("CUTCARD_DATA_DIR")
    return Path(chosen).expanduser() if chosen else _usual_data_dir()


DATA_DIR = _data_dir().resolve()
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
except OSError as error:
    raise ImproperlyConfigured(f"CUTCARD_DATA_DIR: {DATA_DIR}: {error.strerror}") from None

DEMO = flag("CUTCARD_DEMO")
PORT = whole_number("PORT", 8000, most=65535)


def stored_secret(name: str, length: int = 48) -> str:
    """A random secret, made once and kept in the data folder."""
    try:
        return _read_or_make(DATA_DIR / name, length)
    except OSError as error:
        raise ImproperlyConfigured(f"CUTCARD_DATA_DIR: {DATA_DIR}: {error.strerror}") from None


def _read_or_make(path: Path, length: int) -> str:
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=DATA_DIR) as draft:
            draft.write(secrets.token_urlsafe(length))
            draft.flush()
            try:
                # Linking is atomic, so processes that start together agree on one secret.
                os.link(draft.name, path)
            except FileExistsError:
                return path.read_text()
    return path.read_text()
