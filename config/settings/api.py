"""The REST API."""

_LIMITS = "tournaments.api.limits"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rest_framework.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [f"{_LIMITS}.SmallJSONParser"],
    "DEFAULT_PAGINATION_CLASS": f"{_LIMITS}.Pages",
    "DEFAULT_THROTTLE_CLASSES": [f"{_LIMITS}.Throttle"],
    "EXCEPTION_HANDLER": "tournaments.api.errors.exception_handler",
    "URL_FORMAT_OVERRIDE": None,  # `?format=` filters events by their format.
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Cutcard API",
    "DESCRIPTION": "Money is in minor units. A 409 says why something cannot be done just now.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1/",
}
