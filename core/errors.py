class NotAllowedError(Exception):
    """Somebody asked for what cannot be done. The message is for them; nothing was changed."""
