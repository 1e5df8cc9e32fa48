import os
import secrets
import tempfile
from pathlib import Path

import environ

env = environ.Env()

BASE_DIR = Path(__file__).resolve().parents[2]
DATA_DIR = Path(env.str("CUTCARD_DATA_DIR", default="") or BASE_DIR / "data").resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

DEMO: bool = env.bool("CUTCARD_DEMO", default=False)


def stored_secret(name: str, length: int = 48) -> str:
    """A random secret, made once and kept in the data folder."""
    path = DATA_DIR / name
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
