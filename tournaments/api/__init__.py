"""The REST API under /api/v1/ (docs/api.md). It calls the same services as the pages."""
