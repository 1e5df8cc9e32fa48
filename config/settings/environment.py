import os
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from config.settings.reading import flag, text, whole_number

BASE_DIR = Path(__file__).resolve().parents[2]
# A wheel carries the templates and static files inside this package.
_INSTALLED = (BASE_DIR / "config/static").is_dir()
ASSETS_DIR = BASE_DIR / "config" if _INSTALLED else BASE_DIR


def _data_dir() -> Path:
    if chosen := text("CUTCARD_DATA_DIR"):
        return Path(chosen).expanduser()
    if _INSTALLED:
        return Path(text("XDG_DATA_HOME") or Path.home() / ".local/share", "cutcard")
    return BASE_DIR / "data"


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
