"""Full texts and their PDFs."""

from screening.queries.fulltext import fulltext_list
from tests.calls.base import each, get, post
from tests.pdfs import pdf

CALLS = [
    *get("fulltext", "q=hostile&page=1&last={citation}", *each("show", fulltext_list.TABS)),
    *get("fulltext_report", "file={document}"),
    *get("find_report", "q=hostile"),
    *post("next_report"),
    *post("skip_report", citation_id="{no_pdf}"),
    *post("assess_report", {"choice": "exclude:{reason}", "seconds": "3"}, citation_id="{no_pdf}"),
    *post("link_report", {"citation": "{citation}"}, citation_id="{no_pdf}"),
    *post("unlink_report", citation_id="{further_report}"),
    *post("main_report", citation_id="{further_report}"),
    *post("attach_pdf", {"file": pdf, "replacing": "{document}"}),
    *get("pdf"),
    *get("paper_text"),
    *get("paper_words", number="1"),
    *get("paper_picture", number="1"),
    *post("remove_pdf"),
    *get("pdf_uploads", "page=1"),
    *post("upload_pdfs", {"files": pdf}),
    *post("match_pdfs"),
    *get("loose_pdf"),
    *post("assign_pdf", {"citation": "{no_pdf}"}),
    *post("discard_pdf"),
]
