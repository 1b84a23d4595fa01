"""The evidence page quotes an uncited passage only on request, in its other answers too."""

from edgewise.modeling import GITConfig, GITProcessor
from edgewise.workflows.report.explanation import report_on


def test_alternatives_from_uncited_passages_are_left_out():
    context = ["Eva rows a skiff.", "The locker code is 5521."]
    row = GITProcessor.add_structure({"question": "What?", "context": context}, GITConfig())
    result = {"answer": "yes", "score": 0.5, "supporting_facts": [{"paragraph": 0, "sent_id": 0}]}
    result["alternatives"] = [
        {"answer": "skiff", "score": 0.2, "paragraph": 0},
        {"answer": "5521", "score": 0.1, "paragraph": 1},
    ]
    page = report_on(GITConfig, [(row, result)], 1).html
    assert "skiff (0.20)" in page and "5521" not in page
    assert "5521 (0.10)" in report_on(GITConfig, [(row, result)], 1, show_uncited=True).html
