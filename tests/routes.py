"""The product's routes, and a visitor who calls them without leaving a trace."""

import io
import json
import re
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cache
from string import Formatter
from urllib.parse import urlencode
from zipfile import ZipFile

import time_machine
from django.contrib.messages import get_messages
from django.core.cache import caches
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from accounts import tokens
from screening.queries import remembered

_WRITE = re.compile(r'\s*(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "?(\w+)', re.I)
_PAGES_SENDING_JSON = {"exchange", "save_sheet", "save_consensus"}
_HOUSEKEEPING = {"django_session", "accounts_cache", "screening_search"}


@cache
def parameters():
    """Every route's name, with the names of the parameters in its path."""

    def walk(resolver, namespace, above):
        for each in resolver.url_patterns:
            names = [*above, *each.pattern.regex.groupindex]
            if isinstance(each, URLResolver):
                yield from walk(each, f"{each.namespace}:" if each.namespace else namespace, names)
            else:
                assert each.name, f"{each.pattern} has no name"
                yield namespace + each.name, names

    return dict(walk(get_resolver(), "", []))


@dataclass(frozen=True)
class Call:
    """A request. In its text, `{conflict}` stands for a value in a table of ids, such as a project's in `world`.

    A path parameter `thing_id` is `{thing}` unless `path` says otherwise. `{self}` is the sender's user id.
    A function in `body` makes an upload.
    """

    method: str
    name: str
    path: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    body: dict = field(default_factory=dict)

    @property
    def key(self):
        return f"{self.method} {self.name}"

    @property
    def is_api(self):
        return self.name.startswith("api:")

    @property
    def sends_json(self):
        has_file = any(map(callable, self.body.values()))
        return self.method != "GET" and (self.is_api or self.name in _PAGES_SENDING_JSON) and not has_file

    @property
    def arguments(self):
        return {name: self.path.get(name, "{" + name.removesuffix("_id") + "}") for name in parameters()[self.name]}

    def placeholders(self):
        texts = [text for part in (self.arguments, self.query, self.body) for _, text in _leaves(part)]
        return {name for text in texts if isinstance(text, str) for _, name, *_ in Formatter().parse(text) if name}

    def with_each_value(self, value):
        """This call with each value of its query and body replaced in turn."""
        for part in ("query", "body"):
            for spot, _ in _leaves(getattr(self, part)):
                swapped = _mapped(getattr(self, part), lambda at, old, spot=spot: value if at == spot else old)
                yield replace(self, **{part: swapped})

    def url(self, ids):
        path = reverse(self.name, kwargs=_filled(self.arguments, ids))
        return f"{path}?{urlencode(_filled(self.query, ids), doseq=True)}".rstrip("?")

    def __str__(self):
        body = _mapped(self.body, lambda _, value: "file" if callable(value) else value)
        return " ".join(str(part) for part in (self.key, self.path, self.query, body) if part)


@dataclass(frozen=True)
class Answer:
    status: int
    headers: dict
    text: str  # for a zip, such as a workbook, that of its entries
    messages: list
    changed: set  # tables


class Visitor:
    """Sends each call as one user, or as nobody, and then rolls back whatever it did."""

    def __init__(self, user=None, *, csrf=False):
        self.client = _client(csrf)
        self.cookies = {}
        self.token = {}
        self.own = {"self": user.pk if user else 0}
        if user:
            signing_in = Client()
            signing_in.force_login(user)
            self.cookies = {name: cookie.value for name, cookie in signing_in.cookies.items()}
            self.token = {"Authorization": f"Bearer {tokens.create(user, 'Tests')}"}
            # So that no call records the token's use, or a look at new votes.
            tomorrow = timezone.now() + timedelta(days=1)
            user.api_tokens.update(used_at=tomorrow)
            user.memberships.update(looked_at=tomorrow)

    def send(self, call, ids, **headers):
        written = set()

        def watch(execute, sql, *rest):
            if not sql.startswith("SELECT"):
                written.update(_WRITE.findall(sql)[:1])
            return execute(sql, *rest)

        with rolled_back():
            with connection.execute_wrapper(watch):
                response = self.request(call, self.own | ids, headers)
                content = response.getvalue()
            messages = [str(message) for message in get_messages(response.wsgi_request)]
            written -= _HOUSEKEEPING
            if call.method == "GET":  # looking at a page may ask the workers to catch up
                written.discard("screening_job")
            after = {table: rows_of(table) for table in written} if response.status_code < 500 else {}
        changed = {table for table, rows in after.items() if rows != rows_of(table)}
        return Answer(response.status_code, dict(response.headers), _text(content), messages, changed)

    def request(self, call, ids, headers):
        self.client.cookies.clear()
        self.client.cookies.load(self.cookies)
        options = {"headers": (self.token if call.is_api else {}) | headers}
        if call.method not in ("GET", "POST", "PATCH"):
            return self.client.generic(call.method, call.url(ids), **options)
        body = _filled(call.body, ids)
        if call.sends_json:
            body = json.dumps(body)
            options["content_type"] = "application/json"
        return getattr(self.client, call.method.lower())(call.url(ids), body or None, **options)


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    if time_machine.escape_hatch.is_travelling():  # on a stopped clock, another history could reach the same stamp
        caches[remembered.CACHE].clear()


@cache
def _client(csrf):
    """Shared, since a new client takes longer to load the middleware than most calls take."""
    return Client(enforce_csrf_checks=csrf, raise_request_exception=False)


def rows_of(table):
    with connection.cursor() as cursor:
        cursor.execute(f'SELECT * FROM "{table}" ORDER BY 1')
        return cursor.fetchall()


def _text(content):
    if content.startswith(b"PK"):
        with ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(archive.read(name) for name in archive.namelist())
        # A workbook says when it was written, by a clock that a test cannot stop.
        content = re.sub(rb"<dcterms:(created|modified) .*?</dcterms:\1>", b"", content)
    return content.decode(errors="backslashreplace")


def _filled(value, ids):
    def fill(_, leaf):
        if callable(leaf):
            return leaf()
        return leaf.format_map(ids) if isinstance(leaf, str) else leaf

    return _mapped(value, fill)


def _mapped(value, change, at=()):
    if isinstance(value, dict):
        return {key: _mapped(each, change, (*at, key)) for key, each in value.items()}
    if isinstance(value, list):
        return [_mapped(each, change, (*at, place)) for place, each in enumerate(value)]
    return change(at, value)


def _leaves(value):
    found = []
    _mapped(value, lambda at, leaf: found.append((at, leaf)))
    return found
