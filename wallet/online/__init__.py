"""Online deposits through django-payments. Installed only if that package is."""
