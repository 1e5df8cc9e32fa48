from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tables.models import Table


def table_page(request: HttpRequest, code: str) -> HttpResponse:
    return render(request, "tables/table.html", {"table": get_object_or_404(Table, code=code)})
