"""A real JupyterLab or gallery, started by the `coursekit` command, under headless Chromium."""

import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
TOKEN = "only-for-this-test"
TIMEOUT_MS = 240_000
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
# Resolves once the visible cells have their images and formulas, and their boxes are the same in two frames.
WAIT_FOR_LAYOUT = """async () => {
    const getCells = () => [...document.querySelectorAll('.jp-Cell.jp-deck-mod-visible')]
    const isReady = cell => cell.getBoundingClientRect().height > 0
        && [...cell.querySelectorAll('img[src]')].every(image => image.complete)
        && !/\\$[^$]+\\$/.test(cell.querySelector('.jp-RenderedMarkdown')?.innerText ?? '')
    let previous, current
    do {
        await Promise.allSettled([document.fonts.ready, ...getCells().flatMap(
            cell => cell.getAnimations({subtree: true}).map(animation => animation.finished))])
        await new Promise(requestAnimationFrame)
        previous = current
        current = getCells().every(isReady) && JSON.stringify(getCells().map(cell => cell.getBoundingClientRect()))
    } while (!current || current !== previous)
}"""


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def run_server(*arguments, command=(sys.executable, "-m", "coursekit"), cwd=None, config=None, browser=None):
    """Run `coursekit ARGUMENTS` with settings of its own, and yield its URL and process."""
    port = find_free_port()
    with tempfile.TemporaryDirectory() as config_directory, tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        directories = {
            f"JUPYTER_{kind}_DIR": str(Path(config_directory, kind)) for kind in ("CONFIG", "DATA", "RUNTIME")
        }
        if config:
            Path(config_directory, "CONFIG").mkdir()
            Path(config_directory, "CONFIG", "jupyter_server_config.json").write_text(json.dumps(config), "utf-8")
        process = psutil.Popen(
            [*command, *map(str, arguments), *([] if browser else ["--no-browser"]), "--port", str(port)],
            env=os.environ | directories | ({"BROWSER": browser} if browser else {"JUPYTER_TOKEN": TOKEN}),
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        try:
            deadline = time.monotonic() + TIMEOUT_MS / 1000
            while not _is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"The server did not start:\n{log.read()}")
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}", process
        finally:
            with suppress(psutil.NoSuchProcess):
                for member in [*process.children(recursive=True), process]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
            process.wait()


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_MS / 4000
    while not condition():
        assert time.monotonic() < deadline, "the condition did not become true"
        time.sleep(0.05)


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def open_page(width=1280, height=720, pixel_ratio=1):
    """A page that cannot reach beyond this machine. `page.external_requests` lists the URLs that it tried."""
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[offline, "--disable-gpu"])
        page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=pixel_ratio)
        page.set_default_timeout(TIMEOUT_MS)
        page.external_requests = []
        page.on("request", lambda request: _is_external(request.url) and page.external_requests.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
        browser.close()


def _is_external(url):
    parts = urlsplit(url)
    return parts.scheme in ("http", "https") and parts.hostname not in ("127.0.0.1", "localhost")


class Lab:
    def __init__(self, page, url, directory, process):
        self.page, self.url, self.directory, self.process = page, url, directory, process

    def open(self, name):
        self.page.goto(f"{self.url}/lab/tree/{name}?token={TOKEN}&reset")
        self.page.wait_for_function(
            f"name => window.jupyterapp && {NOTEBOOK}?.context?.path === name"
            f" && {NOTEBOOK}.sessionContext.session?.kernel?.status === 'idle'",
            arg=name,
        )
        self.page.evaluate("window.jupyterapp.shell.collapseLeft()")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def run_command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def run_all(self):
        self.run_command("notebook:run-all-cells")
        self.page.wait_for_function(f"{NOTEBOOK}.sessionContext.session.kernel.status === 'idle'")

    def show_cell(self, text):
        """Scroll to the first code cell that holds `text`, select it, and return its locator."""
        self.page.evaluate(
            f"""async text => {{
                const notebook = {NOTEBOOK}.content
                notebook.activeCellIndex = notebook.widgets.findIndex(
                    cell => cell.model.type === 'code' && cell.model.sharedModel.getSource().includes(text))
                await notebook.scrollToItem(notebook.activeCellIndex, 'start')
            }}""",
            text,
        )
        return self.page.locator(".jp-Cell.jp-mod-active")

    def replace_and_run(self, source):
        """Replace the selected cell's code, and run it."""
        self.page.evaluate(f"source => {NOTEBOOK}.content.activeCell.model.sharedModel.setSource(source)", source)
        self.run_command("notebook:run-cell")

    def stop_kernel(self):
        self.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")

    def start_deck(self):
        """Open the deck as a teacher does, and give the index and type of each cell that it shows."""
        self.page.evaluate(f"{NOTEBOOK}.content.scrollToItem(0)")
        self.page.locator(".jp-Cell h1").first.click()
        self.page.locator(".jp-NotebookPanel-toolbar [data-command='deck:toggle']").click()
        self._wait_for_last_cell(0)
        return self.page.evaluate(
            f"""{NOTEBOOK}.content.widgets.map((cell, i) => [i, cell.model.getMetadata('slideshow').slide_type])
                .filter(([, type]) => type !== 'skip')"""
        )

    def press_slide_key(self, key, index):
        """Press a key, after which this cell must be the last in view."""
        self.page.keyboard.press(key)
        self._wait_for_last_cell(index)

    def _wait_for_last_cell(self, index):
        last = f"{NOTEBOOK}.content.widgets.findLastIndex(cell => cell.hasClass('jp-deck-mod-visible'))"
        self.page.wait_for_function(f"{last} === {index}", timeout=TIMEOUT_MS / 4)
        self.page.evaluate(WAIT_FOR_LAYOUT)

    def measure_slides(self):
        """Present the notebook. For each whole slide, give its first words and its overflow in pixels."""
        for (index, _), (_, following) in itertools.pairwise([*self.start_deck(), (None, "slide")]):
            if index:
                self.press_slide_key("ArrowRight", index)
            if following == "fragment":
                continue
            yield self.page.evaluate(
                """() => {
                    const cells = [...document.querySelectorAll('.jp-Cell.jp-deck-mod-visible')]
                    const below = Math.max(...cells.map(cell => cell.getBoundingClientRect().bottom)) - innerHeight
                    const above = -Math.min(...cells.map(cell => cell.getBoundingClientRect().top))
                    const parts = '.jp-RenderedHTMLCommon, .jp-OutputArea-output, .cm-scroller, mjx-container[display]'
                    const hidden = cells.flatMap(cell => [...cell.querySelectorAll(parts)]).map(part => Math.max(
                        part.scrollWidth - part.clientWidth,
                        part.matches('.jp-OutputArea-output') ? part.scrollHeight - part.clientHeight : 0) - 4)
                    return [cells[0].innerText.trim().split('\\n')[0], Math.round(Math.max(0, below, above, ...hidden))]
                }"""
            )
        self.run_command("deck:stop")


@contextmanager
def open_jupyterlab(**viewport):
    with (
        tempfile.TemporaryDirectory() as directory,
        run_server("start", directory, "--expose-app-in-browser") as (url, process),
        open_page(**viewport) as page,
    ):
        yield Lab(page, url, Path(directory), process)
