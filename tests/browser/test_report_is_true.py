"""A dual review with a pilot, a second look, an audit that finds something, an update and an undone import."""

import re

from playwright.sync_api import expect

from screening import formats
from tests.browser.recount import Recount
from tests.factories import RELEVANT, record

# These sentences hold settings, references and the rule's estimates, which `check-stop` recomputes from its record.
ABOUT_THE_METHOD = (
    "Studies were selected in Siftwell",
    "Titles and abstracts were presented",
    "The classifiers were retrained",
    "The random seed",
    "The stopping rule was",
    "It is met when",
    "In 47 finished reviews",
    "By the rule, recall",
    "Of the included records that a colleague kept",
    "Allowing for any exclusions",
    "The stopping rule counts only",
    "The selection is reported",
)


def truly(title):
    return "i" if "Invented asthma" in title and not is_ineligible(title) else "e"


def is_ineligible(title):
    """One study reads just like the includes, so that its exclusion is worth a second look."""
    return "in rats" in title


def search_results(path):
    lookalike = record(29, relevant=True, title="Invented asthma study 29 in rats", abstract=" ".join(RELEVANT * 4))
    return export(path, range(29), lookalike)


def export(path, numbers, *more):
    records = [record(number, relevant=number % 5 == 0) for number in numbers]
    path.write_bytes(b"".join(formats.write([*records, *more], "ris")))
    return path


def screen_in_turn(first, second, count, judge=truly, second_judge=None):
    """The second reviewer is given the citations that the first has just voted on."""
    first.go("Screen")
    titles = first.screen(count, judge)
    first.leave_screening()
    second.go("Screen")
    assert second.screen(count, second_judge or judge) == titles
    second.leave_screening()
    return titles


def screen_then_catch_up(lead, ann, bo):
    """Both read on freely. Then the lead pauses the unread, and each gives the second votes that are owed."""
    read = {}
    for reviewer, count in ((ann, 8), (bo, 9)):
        reviewer.go("Screen")
        read[reviewer] = set(reviewer.screen(count, truly))
        reviewer.leave_screening()
    lead.go("Stopping")
    lead.click("Pause unread citations")
    lead.sees("Unread citations are paused")
    for reviewer, colleague in ((ann, bo), (bo, ann)):
        reviewer.go("Screen")
        reviewer.screen(len(read[colleague] - read[reviewer]), truly)
        reviewer.sees("Unread citations are paused")
        reviewer.leave_screening()


def pilot_with_one_disagreement(lead, ann, bo):
    lead.go("Pilot")
    lead.page.locator("[name=size]").fill("4")
    lead.page.get_by_label("Lead", exact=True).uncheck()
    lead.click("Draw the sample")
    lead.sees("Round 1")
    contrary = iter(["contrary", "", "", ""])

    def judge(title):
        return {"i": "e", "e": "i"}[truly(title)] if next(contrary) else truly(title)

    disputed, *_ = screen_in_turn(ann, bo, 4, second_judge=judge)
    lead.page.reload()
    lead.click("Close the round")
    lead.go("Conflicts")
    lead.click(disputed)
    lead.decide(truly(disputed))


def second_look_by_the_lead(lead):
    lead.go("Overview")
    lead.click("Second look")
    lead.page.locator(".surprises [type=checkbox]").first.check()
    lead.page.get_by_label("Send the ticked ones to").select_option(label="Lead")
    lead.click("Send")
    lead.go("Screen")
    lead.screen(1, lambda title: "e")
    lead.leave_screening()


def stop(lead):
    lead.go("Stopping")
    expect(lead.page.locator("#stop")).to_be_enabled()
    lead.page.get_by_label("Why stop before the rule is met?").fill("Invented reason")
    lead.click("Stop early")
    lead.sees("stopped screening on")


def run_the_review(lead, ann, bo, folder):
    pilot_with_one_disagreement(lead, ann, bo)
    lead.import_file(export(folder / "mistake.ris", [1, 2, 40, 41, 42]))
    lead.sees("33 citations in the project")
    lead.click("mistake.ris")
    lead.click("Undo this import")
    lead.click("Undo the import")
    lead.sees("30 citations in the project")
    screen_then_catch_up(lead, ann, bo)
    second_look_by_the_lead(lead)
    stop(lead)

    lead.page.locator("[name=size]").fill("3")
    lead.click("Draw a sample")
    lead.sees("Drew 3 citations")
    screen_in_turn(ann, bo, 3, judge=lambda title: "i")
    lead.go("Stopping")
    lead.sees("no longer holds")
    stop(lead)

    lead.import_file(export(folder / "update.ris", [0, 30, 31, 32, 33]))
    lead.sees("34 citations in the project")
    update = screen_in_turn(ann, bo, 4)
    assert sorted(re.search(r"study (\d+)", title)[1] for title in update) == ["30", "31", "32", "33"]
    stop(lead)

    ann.go("Full text")
    ann.click("Next for me")
    ann.decide("1")
    while ann.page.locator("#decision").count():
        ann.decide("i")


def expected_sentences(log):
    read = len(log.read("abstract"))
    abstracts = log.outcomes("abstract")
    reports = log.outcomes("fulltext")
    twice = len(log.independent_pairs())
    share_agreed, alpha = log.agreement()
    [audit] = log.audits
    kept = [citation for citation in audit if log.outcome("abstract", citation) == "include"]
    first_stop, second_stop, last_stop = log.stops
    piloted = log.number_in(r"Started pilot round 1: (\d+)")
    second_looks = log.number_in(r"Sent (\d+) exclusion")
    early = "records, before the rule was met (“Invented reason”)."
    return [
        f"We identified {log.identified} records from search.ris and update.ris.",
        f"We removed {log.duplicates} duplicate.",
        f"The criteria were piloted on {piloted} randomly sampled records.",
        f"We screened {last_stop - second_stop} records from a search update ahead of the ranking.",
        f"Two reviewers independently screened {twice} records, blind to each other's decisions.",
        f"Agreement before discussion was {share_agreed:.1%} (Krippendorff's alpha {alpha:.2f}).",
        f"A lead or adjudicator made the final decision on {len(log.final_decisions)} record.",
        f"Another reviewer took a second look at {second_looks} exclusion "
        "that the included records resembled or cited.",
        f"We stopped after {first_stop} {early}",
        f"In a random audit of {len(audit)} unscreened records, we kept {len(kept)} as possibly relevant.",
        f"We stopped again after {second_stop} {early}",
        f"We stopped again after {last_stop} {early}",
        f"We left {log.identified - log.duplicates - read} records unscreened.",
        f"Of {read} records screened, we excluded {abstracts['exclude']} "
        f"and sought {abstracts['include']} in full text.",
        f"One reviewer assessed {reports.total()} reports.",
        f"We excluded {reports['exclude']} report, with reasons, and included {reports['include']} studies "
        f"in {reports['include']} reports.",
    ]


def expected_boxes(log):
    read = len(log.read("abstract"))
    abstracts = log.outcomes("abstract")
    reports = log.outcomes("fulltext")
    return {
        "Records identified": log.identified,
        "From databases": log.identified,
        **{name: records for name, (records, _) in log.imports.items()},
        "Duplicate records removed": log.duplicates,
        "Records not screened (automation)": log.identified - log.duplicates - read,
        "Records removed for other reasons": 0,
        "Records screened": read,
        "Records excluded": abstracts["exclude"],
        "Reports sought for retrieval": abstracts["include"],
        "Reports not retrieved": 0,
        "Reports assessed for eligibility": reports.total(),
        "Reports excluded": reports["exclude"],
        "Wrong population": reports["exclude"],
        "Studies included in review": reports["include"],
        "Reports of included studies": reports["include"],
    }


def test_every_number_in_the_report_matches_the_audit_log(server, person, tmp_path):
    lead = person(server, "lead")
    lead.create_project("An invented review", criteria="Trials of inhaled steroids for asthma")
    lead.choose_two_reviewers()
    lead.import_file(search_results(tmp_path / "search.ris"))
    ann, bo = (person(server, name, lead.invite()) for name in ("ann", "bo"))
    run_the_review(lead, ann, bo, tmp_path)

    lead.go("Audit log")
    log = Recount(lead.download("CSV"))
    lead.go("Report")
    diagram = lead.page.locator("svg.prisma").text_content()
    lead.click("Methods")
    paragraph = lead.page.locator("#study-selection").inner_text()

    boxes = {text.strip(): int(number) for text, number in re.findall(r"(.+)\(n\s=\s(\d+)\)", diagram)}
    assert boxes == expected_boxes(log)
    sentences = re.split(r"(?<=\.)\s+(?=[A-Z\[])", paragraph)
    with_counts = [each for each in sentences if re.search(r"\d", each) and not each.startswith(ABOUT_THE_METHOD)]
    assert with_counts == expected_sentences(log)
