"""Every page, full and empty: no script error, failed request, sideways scrolling, split word or WCAG AA fault."""

from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.db import connections
from django.test import Client

from screening.services.projects import project_setup
from sentences import tagger
from tests import world
from tests.calls import CALLS
from tests.mock_tagger import invented_tag

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
AUDIT = """async (rules) => (await axe.run({runOnly: rules, iframes: false, resultTypes: ["violations"]})).violations
    .map((each) => `${each.id}: ${each.nodes[0].html.slice(0, 150)}`)"""
SPLIT_WORDS = r"""() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range(), split = [];
    while (texts.nextNode()) {
        const text = texts.currentNode;
        const isUnseen = text.parentElement.offsetWidth <= 1;
        if (isUnseen || text.parentElement.closest("pre, code")) continue;
        for (const word of text.data.matchAll(/(?<!\S)[A-Za-z]{3,20}(?=[,.:]?(\s|$))/g)) {
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            const lines = new Set([...range.getClientRects()].filter((box) => box.width).map((box) => box.top));
            if (lines.size > 1) split.push(word[0]);
        }
    }
    return [...new Set(split)];
}"""
# The markup is the same in both looks, so the second repeats only the rules that depend on size or colour.
BY_LOOK = ["color-contrast", "link-in-text-block", "target-size", "scrollable-region-focusable"]
BY_LOOK += ["button-name", "link-name"]  # a narrow page hides some labels
LOOKS = {
    "desktop light": (1280, "light", {"type": "tag", "values": WCAG}),
    "phone dark": (360, "dark", {"type": "rule", "values": BY_LOOK}),
}


@pytest.fixture
def site(live_server, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    # Playwright keeps an event loop running on this thread, and the language model's job needs one of its own.
    with mock.patch.object(tagger, "tag", invented_tag), ThreadPoolExecutor(1) as thread:
        built = thread.submit(world.build)
        thread.submit(connections.close_all)
        return built.result()


def pages(client, calls, ids):
    """The address of each whole page, once for each template that it is drawn with."""
    found = {}
    for call in calls:
        response = client.get(call.url(ids))
        if response.status_code in (200, 404) and not response.streaming and b"<html" in response.content:
            drawn = frozenset(template.name for template in response.templates)
            found.setdefault(drawn, (call.url(ids), response.status_code))
    return list(found.values())


def test_every_page(browser, live_server, site):
    lead = site.users["lead"]
    # The API's page is Swagger UI, which does not meet WCAG AA. It has a test of its own below.
    calls = [call for call in CALLS if call.method == "GET" and not call.is_api and call.name != "api_docs"]
    lead.is_admin = True
    lead.save()
    signed_in = Client()
    signed_in.force_login(lead)
    ids = site.ids | {"self": lead.pk}
    empty = ids | {"project": project_setup.create(lead, name="An empty review").project_id}
    of_a_project = [call for call in calls if call.arguments == {"project_id": "{project}"}]
    plain = [call for call in of_a_project if call.placeholders() == {"project"} or call.name in ("library", "pilots")]
    visits = [
        (signed_in, pages(signed_in, calls, ids) + pages(signed_in, plain, empty)),
        (Client(), pages(Client(), calls, ids)),
    ]
    assert len(visits[0][1]) > 70

    faults = []
    for client, addresses in visits:
        with browser.new_context(base_url=live_server.url) as context:
            context.add_init_script(AXE_SCRIPT)
            if session := client.cookies.get("sessionid"):
                context.add_cookies([{"name": "sessionid", "value": session.value, "url": live_server.url}])
            faults += walk(context.new_page(), addresses)
    assert not faults, "\n".join(faults)


def test_the_apis_page_works_offline_under_the_content_security_policy(browser, live_server, team, as_):
    requested = []
    errors = []
    with browser.new_context(base_url=live_server.url) as context:
        session = as_(team.ann).cookies["sessionid"]
        context.add_cookies([{"name": "sessionid", "value": session.value, "url": live_server.url}])
        page = context.new_page()
        page.on("request", lambda request: requested.append(request.url))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto("/api/docs/")
        page.get_by_text("/api/v1/projects/{project_id}/next").wait_for()
    assert errors == []
    assert [url for url in requested if not url.startswith((live_server.url, "data:"))] == []


def walk(page, addresses):
    faults = []
    noticed = []
    page.on("pageerror", lambda error: noticed.append(str(error)))
    page.on("console", lambda message: message.type == "error" and noticed.append(message.text))
    page.on("response", lambda response: response.status >= 400 and noticed.append(f"{response.status} {response.url}"))
    for address, status in addresses:
        page.goto(address)
        if address.endswith("/screen/"):
            page.locator("#card h2").wait_for()
        for look, (width, scheme, rules) in LOOKS.items():
            page.set_viewport_size({"width": width, "height": 900})
            page.emulate_media(color_scheme=scheme)
            noticed += [f"{look}: {violation}" for violation in page.evaluate(AUDIT, rules)]
            noticed += [f"{look}: “{word}” is split between lines" for word in page.evaluate(SPLIT_WORDS)]
            if page.evaluate("() => document.documentElement.scrollWidth > innerWidth"):
                noticed.append(f"{look}: scrolls sideways")
        faults += [f"{address}: {fault}" for fault in noticed if status == 200 or "404" not in fault]
        noticed.clear()
    return faults
