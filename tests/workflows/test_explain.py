"""The evidence page, in a real browser where there is one."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest
import tiny
from transformers import pipeline

from edgewise.modeling import GITConfig, GITProcessor
from edgewise.workflows import explain
from edgewise.workflows.cli import main
from edgewise.workflows.methods.registry import METHODS
from edgewise.workflows.report.explanation import report_on
from edgewise.workflows.report.views.timelines import timelines_of

MARKUP = '</p></script><img src=x onerror="document.title=1"> &amp; {{ 1 }} <b>Ana</b>'
EXAMPLES = {
    "git": {"question": MARKUP, "context": [{"title": MARKUP, "text": [MARKUP, "Ana ran."]}, "Ana fell."]},
    "breakpoint": {"story": [MARKUP, "Ana ran."], "propositions": [MARKUP]},
    "mage": {"context": f"Ana ran. {MARKUP}", "query": "Who saw Ana?"},
}
PHONE_WIDTH = 360
LABELS = {"t": "true", "f": "false", "u": "unknown"}
CODES = {"f": 0, "u": 1, "t": 2, "-": -1}


def story_and_result(believed, gold=""):
    """One proposition's labels by their first letters. The first sentence of each interval decided its beliefs."""
    sentences = [f"Sentence {number + 1}." for number in range(len(believed))]
    story = {"sentences": sentences, "propositions": ["p"], "labels": [[CODES[c]] for c in gold], "questions": []}
    beliefs = []
    for index, letter in enumerate(believed):
        since = len(believed[:index].rstrip(letter)) if letter != "u" else None
        beliefs.append([{"proposition": "p", "label": LABELS[letter], "score": 0.75, "since": since}])
    return story, {"sentences": sentences, "beliefs": beliefs}


def belief_page(row, result):
    return report_on(METHODS["breakpoint"].config_class, [({"id": "a", **row}, result)], 1).html


def multi_hop_page(answer, show_uncited=False):
    context = [
        {"title": "Kite", "text": "It is red. Rui Sal made it. It flies."},
        {"title": "Rui Sal", "text": "He sings."},
    ]
    row = GITProcessor.add_structure({"question": "Who?", "context": context}, GITConfig())
    row["context"][0]["metadata"] = {"source": "toys/kite.md"}
    places = [{"paragraph": p, "sent_id": s, "score": 0.5} for p, s in [(0, 0), (0, 1), (0, 2), (1, 0)]]
    result = {"answer": "", "score": 0.9, "paragraphs": [], "supporting_facts": [], "sentence_scores": places}
    if answer:
        result |= {"answer": "Rui Sal", "paragraph": 0, "sent_id": 1, "start": 11, "end": 18, "paragraphs": [0, 1]}
        result["supporting_facts"] = [places[1], places[3]]
    return report_on(GITConfig, [(row, result)], 1, show_uncited).html


def browse(pages_and_scripts, folder):
    """What each script returns on its page, which is as narrow as a phone. The browser starts once for all."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        pytest.skip("Chromium is not on the PATH")
    frames, calls = "", ""
    for number, (page, script) in enumerate(pages_and_scripts.values()):
        frames += f'<iframe width="{PHONE_WIDTH}" srcdoc="{html.escape(page)}"></iframe>'
        calls += f"""((page) => {{
            const all = (query) => [...page.querySelectorAll(query)];
            const texts = (query) => all(query).map((each) => each.innerText.replace(/\\s+/g, " ").trim());
            {script}
        }})(frames[{number}].document),"""
    script = f"onload = () => document.body.textContent = JSON.stringify([{calls}])"
    (folder / "outer.html").write_text(f'<meta charset="utf-8">{frames}<script>{script}</script>', "utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking".split()
    flags += ["--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *flags, f"--user-data-dir={folder / 'profile'}", "--dump-dom", (folder / "outer.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    values = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1]))
    return dict(zip(pages_and_scripts, values, strict=True))


@pytest.fixture(scope="module")
def seen(checkpoint, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    pages = {}
    for method, example in EXAMPLES.items():
        reader = pipeline(METHODS[method].config_class.task, model=checkpoint(method))
        script = "return [all('img').length, all('section')[0].textContent, page.title]"
        pages[method] = explain(reader, example | {"id": MARKUP}).html, script

    example = {"context": "Ana ran. Ana fell.", "query": "Who?", "candidates": ["Ana", "Bo"]}
    rows = [example | {"id": name, "answer": name} for name in ("Ana", "Bo")] + [example] * 2
    words = [checkpoint("mage"), tiny.write_jsonl(folder / "a", rows), "--output", folder / "page", "--max_examples", 3]
    assert main(["explain", *map(str, words)]) == 0
    script = """
        const arcs = all('.graph path').length;
        all('#only-errors')[0].click();
        const shown = all('.verdict').filter((each) => each.offsetWidth).map((each) => each.textContent);
        return [arcs, texts('header')[0], shown];
    """
    pages["errors"] = (folder / "page").read_text("utf-8"), script

    script = """
        const counts = [null, ...all('[data-edges]')].map((box) => (box?.click(), all('.graph path').length));
        return [counts, texts('.switches label'), texts('mark'), texts('.source')];
    """
    pages["answer"] = multi_hop_page(answer=True), script
    script = "return [texts('.answer'), texts('h3'), all('.cited').length]"
    pages["not found"] = multi_hop_page(answer=False), script
    pages["not found, with uncited"] = multi_hop_page(answer=False, show_uncited=True), script

    story, result = story_and_result("u" * 20 + ("t" * 10 + "f" * 10) * 8 + "t" + "f" * 19)
    script = """
        const boxes = all('.interval').map((each) => each.getBoundingClientRect());
        const shown = texts('.timeline > div > .changes li');
        all('.interval').at(-2).click();
        return {
            overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
            widths: boxes.slice(-2).map((box) => Math.round(200 * box.width / all('.track')[0].offsetWidth)),
            trueIsTaller: boxes.at(-2).height > 1.5 * boxes.at(-1).height,
            shown, folded: texts('summary'), selected: texts('.selected'),
        };
    """
    pages["long story"] = belief_page({"stories": [story]}, result), script
    return browse(pages, folder)


@pytest.mark.parametrize("method", tiny.METHODS)
def test_markup_in_the_users_text_stays_text(method, seen):
    images, text, title = seen[method]
    assert images == 0 and text.count(MARKUP) >= 2 and title.startswith("Edgewise")


def test_a_notebook_gets_the_page_in_a_sandbox(checkpoint):
    report = explain(pipeline("cloze", model=checkpoint("mage")), EXAMPLES["mage"])
    frame = re.fullmatch(r'<iframe srcdoc="([^"<>]*)" sandbox="allow-scripts" .*', report._repr_html_())
    assert html.unescape(frame[1]) == report.html


def test_the_reader_can_keep_only_the_errors(seen):
    arcs, header, shown = seen["errors"]
    assert arcs == 3 and "the first 3 of 4" in header and shown == ["Bo · wrong"]


def test_arcs_within_a_paragraph_are_drawn_only_when_asked_for(seen):
    counts, switches, _, _ = seen["answer"]
    assert switches == ["shared-entity", "same-paragraph"] and counts == [1, 0, 3]


def test_the_answer_is_marked_in_a_passage_that_names_its_source(seen):
    assert seen["answer"][2:] == [["Rui Sal"], ["toys/kite.md"]]


def test_an_answer_that_was_not_found_shows_what_was_read_only_on_request(seen):
    verdict = "Not found. No passage that was read gives an answer. score 0.90"
    assert seen["not found"] == [[verdict], [], 0]
    assert seen["not found, with uncited"] == [[verdict], ["Kite toys/kite.md", "Rui Sal"], 0]


def test_the_page_shows_what_a_retriever_found(checkpoint):
    answer = pipeline("multi-hop-qa", model=checkpoint("git"))
    found = [{"text": "Ana ran.", "source": "<notes>.pdf", "page": 3}]
    page = explain(answer, {"question": "Who ran?"}, retriever=lambda query, k: found, show_uncited=True).html
    assert '<small class="source">&lt;notes&gt;.pdf, page 3</small>' in page and "<li>Who ran?</li>" in page
    page = explain(answer, {"question": "Who ran?"}, retriever=lambda query, k: [], handle_impossible_answer=True).html
    assert "The search returned no passage." in page


def test_two_hundred_sentences_fit_a_phone(seen):
    assert seen["long story"] == {
        "overflow": 0,
        "widths": [1, 19],
        "trueIsTaller": True,
        "shown": [
            "✗ false 171 Sentence 171. score 0.75",
            "✓ true 181 Sentence 181. score 0.75",
            "✗ false 182 Sentence 182. score 0.75",
        ],
        "folded": ["15 earlier changes"],
        "selected": ["Sentence 181."],
    }


def test_a_timeline_has_the_intervals_the_changes_and_the_mistakes():
    story, result = story_and_result("uttfu", gold="uff-u")
    result["beliefs"][3][0]["since"] = 0
    [timeline] = timelines_of(story, result)
    assert timeline.intervals == [("unknown", 0, 1), ("true", 1, 2), ("false", 3, 1), ("unknown", 4, 1)]
    assert timeline.changes == [("true", 0.75, 1, 1), ("false", 0.75, 3, 0), ("unknown", 0.75, 4, 4)]
    assert timeline.mistakes == [("false", 1, 2)]


def test_a_pair_of_stories_shows_its_conflict_and_the_gold():
    (story, first), (_, second) = story_and_result("utf", gold="utf"), story_and_result("ttt")
    row = {"stories": [story, story], "plausible": 0, "conflict": [0, 2]}
    page = belief_page(row, {"plausible": 0, "conflict": [1, 2], "score": 1.0, "stories": [first, second]})
    assert re.findall(r'<li class="conflict">([^<]*)', page) == ["Sentence 2. ", "Sentence 3. "]
    assert "Gold: The first story is plausible. In the other, sentences 1 and 3 conflict." in page
    assert re.findall(r"\d \(gold: \w+\)", page) == ["1 (gold: unknown)", "3 (gold: false)"]
    assert '<section class="wrong">' in page
