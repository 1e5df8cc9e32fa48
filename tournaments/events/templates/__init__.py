"""Event files to start from: the gallery, and what each leaves open (docs/templates.md)."""
