"""What a release promises to keep, as plain data for `losses`. A set is written as a dict."""

import ast
import hashlib
import inspect
import os
import re
import subprocess
import sys
from contextlib import nullcontext
from enum import Enum
from importlib import import_module
from types import SimpleNamespace

from celery import current_app
from django.conf import settings
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver

from tests.stored.losses import DEMANDS
from tests.stored.visiting import API, Visitor

PACKAGES = (
    "accounts",
    "blackjack",
    "bracket",
    "config",
    "core",
    "tables",
    "tournaments",
    "venue",
    "wallet",
)
PUBLIC_MODULES = [
    f"blackjack.{name}"
    for name in (
        *("engine", "commands", "formats", "views"),
        *("scripts.playing", "scripts.reading", "scripts.writing"),
    )
]
TRIGGER_MIGRATIONS = ("tournaments.migrations.0002_triggers", "wallet.migrations.0002_triggers")
INTERFACES = ("routes", "tasks", "commands", "variables", "modules", "formats")
# The schema repeats the range of a number's column, which differs from one database to the other.
_COLUMN_LIMITS = {limit for bits in (15, 31, 63) for limit in (2**bits - 1, -(2**bits))}
_PROSE = ("description", "summary", "title")


def _set(items):
    return dict.fromkeys(map(str, items), True)


def api_schema():
    return Visitor().client.get(f"{API}/schema/", HTTP_ACCEPT="application/json").json()


def api(schema):
    """Without its prose, and with what each operation demands of a caller."""
    described = _without_order(schema)
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            demands = [
                one["name"] for one in operation.get("parameters", ()) if one.get("required")
            ]
            demands += _required(operation.get("requestBody"), schema["components"]["schemas"])
            described["paths"][path][method][DEMANDS] = sorted(set(demands))
    return described


def _without_order(node, key=""):
    if isinstance(node, dict):
        dropped = () if key == "properties" else (*_PROSE, *_column_range(node))
        return {name: _without_order(node[name], name) for name in node if name not in dropped}
    if not isinstance(node, list):
        return node
    if key == "parameters":
        return {f"{one['in']} {one['name']}": _without_order(one) for one in node}
    if key in ("enum", "required", "tags", "security"):
        return _set(node)
    return [_without_order(one) for one in node]


def _column_range(node):
    limits = [name for name in ("minimum", "maximum") if node.get(name) in _COLUMN_LIMITS]
    return [*limits, "format"] if limits else []


def _required(node, components):
    if isinstance(node, dict):
        if "$ref" in node:
            yield from _required(components[node["$ref"].rpartition("/")[2]], components)
        if isinstance(node.get("required"), list):
            yield from node["required"]
        node = list(node.values())
    for part in node if isinstance(node, list) else ():
        yield from _required(part, components)


def _routes(patterns, prefix="", namespace=""):
    for one in patterns:
        address = prefix + str(one.pattern)
        if isinstance(one, URLResolver):
            inner = f"{namespace}{one.namespace}:" if one.namespace else namespace
            yield from _routes(one.url_patterns, address, inner)
        else:
            yield address, one.name and namespace + one.name


def routes():
    found = {}
    for address, name in _routes(get_resolver().url_patterns):
        found.setdefault(address, {}).update(_set([name] if name else []))
    return found


def one_for_each_app(routes):
    """Admin lists its apps in one pattern, which a new app changes though it takes none away."""
    found = {}
    for address, names in routes.items():
        listed = re.search(r"(?<=\(\?P<app_label>)[\w|]+(?=\))", address)
        apps = listed[0].split("|") if listed else []
        found |= dict.fromkeys(
            [address.replace(listed[0], app) for app in apps] or [address], names
        )
    return found


def tasks():
    current_app.loader.import_default_modules()
    ours = (name for name in current_app.tasks if name.startswith(PACKAGES))
    return {name: _signature(current_app.tasks[name].run) for name in ours}


def commands():
    ours = {name: app for name, app in get_commands().items() if app.startswith(PACKAGES)}
    return {name: _arguments(load_command_class(app, name), name) for name, app in ours.items()}


def _arguments(command, name):
    found, position = {DEMANDS: []}, 0
    for action in command.create_parser("cutcard", name)._actions:
        position += not action.option_strings
        for label in action.option_strings or [f"argument {position}"]:
            found[label] = {"values": action.nargs}
            if action.choices:
                found[label]["choices"] = _set(action.choices)
            if action.required:
                found[DEMANDS].append(label)
    return found


_VARIABLES_READ = """
import os
read = os._Environ.__getitem__
os._Environ.__getitem__ = lambda environ, name: print(name) or read(environ, name)
import config.settings
"""


def variables():
    """The settings that are looked up as a site with https and PostgreSQL starts."""
    site = {"CUTCARD_SITE_URL": "https://localhost", "DATABASE_URL": "postgres://localhost/unused"}
    command = [sys.executable, "-B", "-c", _VARIABLES_READ]
    read = subprocess.check_output(command, cwd=settings.BASE_DIR, env=os.environ | site, text=True)
    return _set(name for name in read.split() if re.fullmatch(r"CUTCARD_\w+|\w+_URL|PORT", name))


def _signature(function):
    found = {DEMANDS: []}
    for position, one in enumerate(inspect.signature(function).parameters.values()):
        found[one.name] = {} if one.kind is one.KEYWORD_ONLY else {"position": position}
        if one.default is not one.empty:
            found[one.name]["default"] = repr(one.default)
        elif one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
            found[DEMANDS].append(one.name)
    return found


def _described(value):
    if inspect.isfunction(value):
        return _signature(value)
    if not inspect.isclass(value):
        return {}
    if issubclass(value, Enum):
        return {member.name: member.value for member in value}
    found = {name: _described(one) for name, one in vars(value).items() if name[0] != "_"}
    if hasattr(value, "_fields"):
        found["()"] = _signature(value)
    elif inspect.isfunction(value.__init__):
        found["()"] = _signature(value.__init__)
    return found


def _own_names(module):
    yield from getattr(module, "__all__", ())
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                yield from (one.id for one in ast.walk(target) if isinstance(one, ast.Name))


def modules(released=None):
    """The names that each defines; or those in `released`, which it may import from elsewhere."""
    found = {}
    for path in released or PUBLIC_MODULES:
        module = import_module(path)
        names = released[path] if released else _own_names(module)
        public = (name for name in names if name[0] != "_" and hasattr(module, name))
        found[path] = {name: _described(getattr(module, name)) for name in public}
    return found


def formats():
    return {
        name: {"rules": one.rules.as_json(), "final_rules": one.final_rules.as_json()}
        for name, one in import_module("blackjack.formats").FORMATS.items()
    }


def migration_files():
    """The hash of each, whichever line endings the checkout has."""
    paths = (
        path
        for package in PACKAGES
        for path in (settings.BASE_DIR / package).rglob("migrations/[0-9]*.py")
    )
    return {
        path.relative_to(settings.BASE_DIR).as_posix(): hashlib.sha256(
            path.read_text().encode()
        ).hexdigest()
        for path in paths
    }


def trigger_sql():
    """What each of these migrations hands to each database's cursor, in each direction."""
    found = {}
    for path in TRIGGER_MIGRATIONS:
        [operation] = import_module(path).Migration.operations
        for vendor in ("sqlite", "postgresql"):
            for way, code in (("forwards", operation.code), ("backwards", operation.reverse_code)):
                found[f"{path} {vendor} {way}"] = _statements(code, vendor)
    return found


def _statements(code, vendor):
    cursor = SimpleNamespace(execute=(statements := []).append)
    connection = SimpleNamespace(vendor=vendor, cursor=lambda: nullcontext(cursor))
    code(None, SimpleNamespace(connection=connection))
    return statements
