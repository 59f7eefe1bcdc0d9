import json
import shlex
import signal
import sys
import urllib.request
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

import coursekit as ck
from tests.browser.lab import TIMEOUT_MS, TOKEN, open_jupyterlab, open_page, run_server, wait_until

expect.set_options(timeout=TIMEOUT_MS / 4)

FIND_OVERFLOW = """() => [...document.querySelectorAll('.ck-gallery, .ck-index, .ck-demo, .widget-label, button')]
    .filter(part => part.scrollHeight > part.clientHeight + 3 || part.scrollWidth > part.clientWidth + 1)
    .map(part => part.innerText.slice(0, 40))"""


def interrupt_server(process):
    processes = [process, *process.children(recursive=True)]
    assert len(processes) > 1, "a kernel should be running"
    process.send_signal(signal.SIGINT)
    assert psutil.wait_procs(processes, timeout=30)[1] == []


def test_every_widget_fits_the_viewport_and_responds_to_keys():
    with run_server("demo") as (url, process), open_page() as page:
        assert page.request.get(f"{url}/api/kernels/none", max_redirects=0).status in (302, 403)
        page.goto(f"{url}/?token={TOKEN}")
        buttons, functions = page.locator(".ck-index button"), ck.widgets.catalog().values()
        expect(buttons).to_have_count(len(functions))
        assert page.evaluate(FIND_OVERFLOW) == []
        buttons.first.click()
        for function in functions:
            expect(page.locator("h1")).to_have_text(function.title)
            picture = page.locator(".ck-picture")
            expect(picture).to_have_attribute("title", function.description)
            assert page.evaluate(FIND_OVERFLOW) == [] and picture.bounding_box()["height"] > 300, function.name
            if (handles := page.locator(".noUi-handle")).count():
                before = picture.get_attribute("src")
                at_end = handles.first.evaluate("handle => handle.ariaValueNow === handle.ariaValueMax")
                handles.first.press("ArrowLeft" if at_end else "ArrowRight")
                expect(picture).not_to_have_attribute("src", before)
            page.get_by_role("button", name="Next ›").click()
        assert page.locator(".jp-InputArea:visible").count() == 0 and page.external_requests == []
        if sys.platform != "win32":
            interrupt_server(process)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX only: Ctrl-C cannot be sent to one process")
def test_ctrl_c_stops_jupyterlab_and_its_kernel():
    with open_jupyterlab() as lab:
        lab.open("00_start_here.ipynb")
        interrupt_server(lab.process)


def test_demo_opens_the_browser_on_the_gallery_and_not_on_a_login_page(tmp_path):
    (script := tmp_path / "browser.py").write_text("import sys; open(sys.argv[1], 'w').write(sys.argv[2])", "utf-8")
    browser = shlex.join(
        [Path(sys.executable).as_posix(), script.as_posix(), (url_file := tmp_path / "url").as_posix(), "%s"]
    )
    with run_server("demo", "budget", browser=browser), open_page() as page:
        wait_until(lambda: url_file.exists() and url_file.stat().st_size)
        page.goto(url := url_file.read_text("utf-8"))
        expect(page.locator(".ck-picture")).to_be_visible()
    assert "token" not in url  # the command line of the browser is visible to other users


@pytest.mark.parametrize("class_name", ["ServerApp", "ContentsManager", "FileContentsManager", "AsyncLargeFileManager"])
def test_start_overrides_the_directories_in_the_users_configuration(tmp_path, class_name):
    (other := tmp_path / "other" / "preferred").mkdir(parents=True)
    config = {class_name: {"root_dir": str(other.parent), "preferred_dir": str(other)}}
    with (
        run_server("start", tmp_path / "course", config=config) as (url, _),
        urllib.request.urlopen(f"{url}/api/contents?token={TOKEN}") as response,
    ):
        assert "00_start_here.ipynb" in [entry["name"] for entry in json.load(response)["content"]]
