"""`edgewise serve` with tiny readers on loopback: through its API, its MCP tools and a real browser."""

import json
import runpy
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from edgewise.workflows import serve
from edgewise.workflows.serving import launching

gradio_client = pytest.importorskip("gradio_client", reason="the page needs the serve extra")

PHONE = {"width": 360, "height": 740}
MARKUP = "<img src=x onerror=alert(1)> ${alert(2)} {{value}}"
STORY = "Ana took the key to the barn.\nOmar went to the yard."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "notes").mkdir()
    (folder / "notes/heron.txt").write_text(f"The heron is in the barn {MARKUP}.")
    (folder / "otter.txt").write_text("The otter is in the yard.")
    return folder


@pytest.fixture(scope="module")
def start(folder, checkpoint, entailment_checkpoint):
    apps = []

    def start_server(**options):
        models = [checkpoint("git"), entailment_checkpoint, checkpoint("mage")]
        apps.append(serve(folder / "notes", models=models, embedding_model=None, block=False, **options))
        return apps[-1].local_url

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADIO_TEMP_DIR", str(folder / "uploads"))
        yield start_server
    for app in apps:
        app.close()


@pytest.fixture(scope="module")
def url(start):
    return start(max_file_size=1)


def connect(url, **options):
    return gradio_client.Client(url, verbose=False, analytics_enabled=False, **options)


def status_of(request):
    try:
        with urlopen(request) as response:
            return response.status
    except HTTPError as error:
        return error.code


def sources(answer):
    return {citation["source"] for citation in answer["closest"]}


def test_a_visitors_files_are_searched_for_that_visitor_alone(url, folder):
    question = "Where is the otter or the heron?"
    _, own = connect(url).predict(question, [gradio_client.handle_file(folder / "otter.txt")], api_name="/ask")
    page, others = connect(url).predict(question, api_name="/ask")
    assert (sources(own), sources(others)) == ({"otter.txt"}, {"heron.txt"})
    assert str(folder) not in json.dumps([own, others, page])


def test_eight_clients_at_once_get_what_one_gets(url):
    calls = [
        (["Where is the heron?"], "/ask"),
        ([STORY, "Ana has the key", "The key is in ___"], "/track"),
        ([STORY, "The key is in the ___."], "/fill"),
    ]

    def results(_):
        client = connect(url)
        return [client.predict(*inputs, api_name=name)[1] for inputs, name in calls]

    alone = results(0)
    assert len(alone[1]["slots"]) == 2 and alone[2]["answer"] in STORY
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(results, range(8))) == [alone] * 8


@pytest.mark.parametrize(
    ("inputs", "name", "message"),
    [
        ([" "], "/ask", "Type a question"),
        ([STORY], "/track", "Give a proposition or a slot"),
        ([STORY, "Who is <b>Ana</b>?"], "/track", "is a question.*&lt;b&gt;Ana"),
        (["Ana left.\n" * 201, "Ana left"], "/track", "The limit is 200 sentences"),
    ],
)
def test_a_mistake_is_told_in_plain_words(inputs, name, message, url):
    with pytest.raises(gradio_client.exceptions.AppError, match=message):
        connect(url).predict(*inputs, api_name=name)


def test_no_file_is_served_and_an_upload_has_a_limit(url, folder):
    for path in (folder / "notes/heron.txt", folder / "otter.txt", Path(__file__)):
        assert status_of(f"{url}gradio_api/file={path}") == 403
    (folder / "large.txt").write_text("The otter swims. " * 100_000)
    with pytest.raises(ValueError, match="exceeds the maximum file size"):
        connect(url).predict("Who swims?", [gradio_client.handle_file(folder / "large.txt")], api_name="/ask")


def test_each_job_is_an_mcp_tool(url):
    call = {"name": "track", "arguments": {"story": STORY, "slots": "The key is in ___"}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}).encode()
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with urlopen(Request(f"{url}gradio_api/mcp/", body, headers)) as response:
        reply = response.read().decode()
    assert '"isError":false' in reply and "Omar went to the yard." in reply
    with urlopen(f"{url}gradio_api/mcp/schema") as response:
        assert sorted(tool["name"] for tool in json.load(response)) == ["ask", "fill", "track"]


def test_a_password_guards_the_api_and_the_tools(start):
    url = start(password="a long secret")
    assert [status_of(url + path) for path in ("config", "gradio_api/info", "gradio_api/mcp/schema")] == [401] * 3
    _, answer = connect(url, auth=("edgewise", "a long secret")).predict("Where is the heron?", api_name="/ask")
    assert sources(answer) == {"heron.txt"}


def test_mistakes_at_the_start_get_one_message(run, tmp_path, monkeypatch):
    monkeypatch.delenv("SPACE_ID", raising=False)
    monkeypatch.delenv("EDGEWISE_PASSWORD", raising=False)
    assert "set a password in EDGEWISE_PASSWORD" in run("serve", "--host", "0.0.0.0", status=2).err
    assert "none" in run("serve", tmp_path / "none", status=2).err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is taken" in run("serve", "--port", taken.getsockname()[1], status=2).err
    monkeypatch.setattr(launching, "find_spec", lambda _: None)
    assert '".[serve]"' in run("serve", status=2).err


def test_the_space_listens_on_all_addresses_only_as_a_space(monkeypatch):
    hosts = []
    monkeypatch.setattr(launching, "_launch", lambda _app, host, *_: hosts.append(host))
    monkeypatch.setattr("gradio.Blocks.block_thread", lambda _: None)
    script = str(Path(__file__).parents[3] / "examples/space/app.py")
    monkeypatch.delenv("SPACE_ID", raising=False)
    runpy.run_path(script)
    monkeypatch.setenv("SPACE_ID", "me/edgewise")
    runpy.run_path(script)
    assert hosts == ["127.0.0.1", "0.0.0.0"]


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on the PATH")
    flags = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_page(viewport=PHONE)
        page.set_default_timeout(120_000)
        yield page
        browser.close()


def test_the_main_jobs_in_a_browser_as_narrow_as_a_phone(page, url, folder):
    requested, dialogs = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    page.goto(url)
    evidence = page.frame_locator("iframe:visible")

    page.get_by_label("Question", exact=True).fill("Where is the heron?")
    page.keyboard.press("Enter")
    evidence.get_by_text(MARKUP).first.wait_for()
    page.locator("input[type=file]").set_input_files(folder / "otter.txt")
    page.get_by_label("otter.txt").wait_for()
    page.get_by_label("Question", exact=True).fill("Where is the otter?")
    page.get_by_role("button", name="Ask", exact=True).click()
    evidence.get_by_text("otter.txt").first.wait_for()

    page.get_by_role("tab", name="Track").click()
    page.get_by_role("button", name="Track", exact=True).click()
    page.get_by_text("Give a proposition or a slot to follow").first.wait_for()
    page.get_by_role("button", name="A booking").click()
    page.wait_for_function("[...document.querySelectorAll('textarea')].some((box) => box.value.includes('7 pm'))")
    page.get_by_role("button", name="Track", exact=True).click()
    evidence.locator(".proposition", has_text="The time is ___").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    page.get_by_role("tab", name="Fill a gap").click()
    page.get_by_label("Text", exact=True).fill("Ana took the key. She lost it.")
    page.get_by_label("A sentence with ___").fill("Ana lost the ___.")
    page.get_by_role("button", name="Fill", exact=True).click()
    evidence.locator(".answer").wait_for()

    assert dialogs == []
    assert [each for each in requested if not each.startswith((url, "data:", "blob:"))] == []
