class NotAllowedError(Exception):
    """Somebody asked for what cannot be done. The message is for them; nothing was changed."""


class AlreadyDoneError(NotAllowedError):
    """A repeat of something that moved cash, so that the cash must not move again."""
