"""No vote is lost, and none is cast on a citation that nobody saw."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.people import Person
from tests.factories import PASSWORD, export_file
from tests.server import QUICK, Server, imported, wait_for


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated):
    folder = tmp_path_factory.mktemp("site")
    with Server(folder / "data", copy_of=migrated, **QUICK) as server:
        server.lead_api = server.api(server.sign_up("lead"))
        server.file = export_file(folder / "invented.ris", 30)
        yield server


@pytest.fixture
def reader(site, browser):
    """The lead on the reading page of a new project. `reader.votes()` is the log of what the server has."""
    project = imported(site.lead_api, site.file)
    with browser.new_context(base_url=site.url, viewport={"width": 1440, "height": 900}) as context:
        reader = Person(context)
        reader.page.goto(f"{project}/screen/")
        sign_in(reader)
        reader.citations = lambda: site.lead_api.get(f"{project}/citations", params={"sort": "read"}).json()["items"]
        reader.votes = lambda: [(c["title"], v["decision"]) for c in reader.citations() for v in c["votes"]]
        assert reader.title
        yield reader
    assert reader.errors == []


def sign_in(reader):
    reader.page.get_by_label("Email").fill("lead@example.org")
    reader.page.locator("[name=password]").fill(PASSWORD)
    reader.click("Sign in")


def press(reader, *keys):
    titles = []
    for key in keys:
        titles.append(reader.title)
        reader.page.keyboard.press(key)
    return titles


def test_votes_cast_offline_are_shown_as_unsaved_and_sent_later(reader):
    reader.page.context.set_offline(True)
    titles = press(reader, "i", "e", "m")
    reader.sees("3 unsaved changes")
    assert reader.votes() == []
    reader.page.context.set_offline(False)
    expect(reader.page.locator("#unsaved")).to_be_empty()
    assert reader.votes() == list(zip(titles, ["include", "exclude", "maybe"], strict=True))


def test_a_run_of_quick_votes_is_counted_at_once_and_never_runs_dry(reader):
    titles = press(reader, *"eeeeeeeee")
    expect(reader.page.locator("#status")).to_contain_text("9 screened")
    reader.saved()
    assert reader.votes() == [(title, "exclude") for title in titles]


def test_a_vote_whose_answer_was_lost_counts_once(reader, site):
    def lose_the_answer(route):
        request = route.request
        httpx.post(request.url, content=request.post_data_buffer, headers=request.all_headers()).raise_for_status()
        route.abort()

    reader.page.route("**/exchange/", lose_the_answer, times=1)
    press(reader, "i")
    reader.sees("1 unsaved change")
    [first] = reader.citations()[0]["votes"]
    reader.saved()
    assert reader.citations()[0]["votes"] == [first]


def test_votes_are_saved_though_the_browsers_storage_is_full(reader):
    reader.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('Full'); }; }")
    titles = press(reader, "e", "i")
    wait_for(lambda: len(reader.votes()) == 2)
    assert reader.votes() == list(zip(titles, ["exclude", "include"], strict=True))


def test_a_vote_outlasts_an_expired_sign_in(reader):
    reader.page.context.clear_cookies(name="sessionid")
    [title] = press(reader, "i")
    reader.sees("Your sign-in has expired")
    reader.click("Sign in again")
    sign_in(reader)
    assert reader.title != title
    reader.saved()
    assert reader.votes() == [(title, "include")]


def test_a_held_key_or_a_double_tap_votes_once(reader):
    held = reader.title
    for _ in range(8):
        reader.page.keyboard.down("e")
        reader.page.wait_for_timeout(100)
    reader.page.keyboard.up("e")
    tapped = reader.title
    reader.page.locator("footer [data-decision=include]").evaluate("button => { button.click(); button.click() }")
    reader.saved()
    assert reader.votes() == [(held, "exclude"), (tapped, "include")]


def test_notes_tags_and_reasons_need_no_mouse(reader):
    keys = reader.page.keyboard
    for key, text in (("n", "i mean: check the dose"), ("t", "dose")):
        keys.press(key)
        keys.type(text)
        keys.press("Enter")
    press(reader, "2")
    reader.saved()
    first = reader.citations()[0]
    assert first["notes"][0]["text"] == "i mean: check the dose"
    assert first["tags"] == ["dose"]
    assert [(vote["decision"], vote["reason_id"] is not None) for vote in first["votes"]] == [("exclude", True)]
    keys.press("?")
    expect(reader.page.locator("#keys")).to_contain_text("Exclude: Wrong intervention")


def test_selected_words_become_a_highlighted_term(reader):
    reader.page.locator("#card .title").dblclick(position={"x": 20, "y": 15})
    reader.page.locator("#selection").get_by_role("button", name="Sign to exclude").click()
    expect(reader.page.locator("#card .title mark.exclude")).to_have_text("Invented")
    reader.click("Remove the term invented")
    expect(reader.page.locator("#card mark")).to_have_count(0)


def test_a_double_tap_on_undo_takes_back_one_vote(reader):
    first, second = press(reader, "i", "e")
    reader.page.evaluate("() => { const undo = document.getElementById('undo'); undo.click(); undo.click(); }")
    assert reader.title == second
    reader.saved()
    assert reader.votes() == [(first, "include")]


def test_a_second_tab_moves_on_from_a_citation_that_the_first_has_voted_on(reader):
    other_tab = Person(reader.page.context)
    other_tab.page.goto(reader.page.url)
    assert other_tab.title == reader.title
    (first,) = press(reader, "i")
    other_tab.sees("You voted on that citation in another tab.")
    (second,) = press(other_tab, "e")
    other_tab.saved()
    assert reader.votes() == [(first, "include"), (second, "exclude")]


def test_a_second_look_comes_to_an_open_page_on_fresh_cards_and_says_when_it_is_over(reader):
    """The page still holds the cards of the first votes, for the sake of Undo."""
    press(reader, *"iieeeeee")
    reader.saved()
    other_tab = Person(reader.page.context)
    other_tab.page.goto(reader.page.url.replace("/screen/", "/stop/"))
    other_tab.click("Choose citations for a second look")
    other_tab.sees("Start the second look")
    badge = reader.page.get_by_text("judge this one afresh")
    while reader.title and not badge.count():  # until the page asks for citations again
        press(reader, "e")
    notice = reader.page.get_by_text("You have finished the second look.")
    while reader.title and badge.count():
        expect(notice).to_be_hidden()
        press(reader, "e")
    expect(notice).to_be_visible()
    press(reader, "e")
    expect(notice).to_be_hidden()
