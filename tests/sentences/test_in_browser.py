"""What only a browser shows: that offsets survive UTF-16, that the keys work, and that typing is saved."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from sentences.queries import tags
from sentences.services import tagging
from tests.factories import work
from tests.mock_tagger import ABSTRACT
from tests.sentences.helpers import cell, type_in

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def visit(team, as_, browser, live_server):
    context = browser.new_context(base_url=live_server.url)
    context.add_cookies([{"name": "sessionid", "value": as_(team.ann).session.session_key, "url": live_server.url}])

    def open_page(route, *arguments):
        page = context.new_page()
        page.goto(reverse(route, args=[team.project.pk, *arguments]))
        return page

    yield open_page
    context.close()


def test_highlights_are_fetched_only_when_wanted_and_folded_text_comes_back(team, store, visit):
    store(ABSTRACT, include=False)
    tagging.start_ahead(team.lead)
    work()
    page = visit("screen")
    abstract = page.locator(".abstract")
    expect(abstract).to_have_text(ABSTRACT)
    assert not page.evaluate("performance.getEntries().some(({ name }) => name.includes('/highlights/'))")

    page.keyboard.press("l")
    expect(abstract.locator(".phrase")).to_have_text(["children", "budesonide", "placebo", "wheeze"])
    expect(page.get_by_text("Never exclude a citation because a highlight is missing")).to_be_visible()
    page.keyboard.press("k")
    assert "is common" not in abstract.inner_text()
    page.keyboard.press("f")
    assert abstract.inner_text() == ABSTRACT


def test_a_study_is_corrected_by_key_alone(study, visit):
    page = visit("study", study.pk)
    expect(page.locator(".current")).to_be_visible()
    for key in ["ArrowRight", "ArrowRight", "Shift+ArrowRight", "o", "4", "j", "j", "n", "c", "n", "i", "a"]:
        page.keyboard.press(key)
    expect(page.get_by_text("Everything here is confirmed")).to_be_visible(timeout=30_000)

    sentences = tags.of(study).sentences
    assert sentences[0].labels == ["background", "outcome"]
    assert [(each.words(*phrase[:2]), phrase.label) for each in sentences[::2] for phrase in each.phrases] == [
        ("is common", "outcome"),
        ("budesonide", "comparator"),
        ("placebo", "intervention"),
    ]


def test_a_bad_size_blocks_confirming_and_a_good_one_is_saved_on_leaving(study, visit):
    page = visit("study", study.pk)
    size = page.get_by_role("textbox", name="Sample size")
    size.fill("0")
    page.get_by_role("button", name="Confirm everything").click()
    expect(page.locator("#sample_size .errorlist")).to_contain_text("greater than or equal to 1")
    expect(size).to_have_value("0")
    expect(size).to_be_focused()
    assert not cell(study, "sample_size").confirmed

    size.fill("118")
    page.get_by_role("link", name="Next study").click()
    page.wait_for_url("**/evidence/")
    assert cell(study, "sample_size").value == 118


def test_a_cell_is_edited_in_the_table_while_a_colleague_edits_it_too(team, study, visit):
    page = visit("evidence")
    page.locator(f"#outcome-{study.pk}").click()
    fields = page.get_by_role("textbox", name="Outcome entry")
    expect(fields).to_have_count(2)
    type_in(team.bo, study, "outcome", "wheeze", "cough")
    fields.last.fill("sleep")
    page.keyboard.press("Enter")
    expect(fields).to_have_count(4)
    fields.nth(1).press("Alt+ArrowUp")
    page.get_by_role("button", name="Delete").nth(1).click()
    page.get_by_role("button", name="Done").click()
    expect(page.locator(f"#outcome-{study.pk} li")).to_contain_text(["Sleep", "Cough"])
    assert cell(study, "outcome").texts == ["sleep", "cough"]
