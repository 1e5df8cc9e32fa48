from functools import cached_property
from pathlib import Path

from django import forms
from django.forms.renderers import DjangoTemplates
from django.template import engines
from django.template.backends.base import BaseEngine


class FormRenderer(DjangoTemplates):
    """Draws every `{{ form }}` as `.field` blocks in a `.stack`."""

    form_template_name = "django/forms/stack.html"
    field_template_name = "django/forms/stack_field.html"

    @cached_property
    def engine(self) -> BaseEngine:  # type: ignore[override]
        folders = [*engines["django"].dirs, Path(forms.__file__).parent / "templates"]
        return self.backend({"APP_DIRS": True, "DIRS": folders, "NAME": "forms", "OPTIONS": {}})


class LongSelect(forms.Select):
    """For hundreds of plain choices: Django's own renders two templates for each."""

    template_name = "django/forms/widgets/long_select.html"
