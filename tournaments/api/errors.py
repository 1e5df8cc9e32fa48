"""Turning the services' refusals into HTTP answers."""

from typing import Any

from django.core.exceptions import ValidationError as DjangoValidationError
from rest_framework import exceptions
from rest_framework.response import Response

from core.errors import NotAllowedError


class ConflictError(exceptions.APIException):
    status_code = 409


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, NotAllowedError):
        error = ConflictError(str(error))
    elif isinstance(error, DjangoValidationError):
        error = exceptions.ValidationError(error.message_dict)
    # Imported here, because DRF's views load this module's classes as they are defined.
    from rest_framework.views import exception_handler as respond

    return respond(error, context)
