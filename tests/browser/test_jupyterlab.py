import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from coursekit._files import list_notebooks
from tests.browser.lab import NOTEBOOK, TIMEOUT_MS, open_jupyterlab

expect.set_options(timeout=TIMEOUT_MS / 4)


@pytest.fixture(scope="module")
def lab():
    with open_jupyterlab() as instance:
        yield instance


def test_server_returns_403_without_token(lab):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{lab.url}/api/contents")


def test_widget_and_exercise_work_and_survive_reopening(lab):
    lab.open("04_cochran.ipynb")
    expect(lab.show_cell("ck.widgets.cochran(").locator(".jp-RenderedImage img")).to_be_visible()
    lab.run_all()

    cell = lab.show_cell("ck.widgets.cochran(")
    picture, readouts = cell.locator(".ck-picture"), cell.locator(".ck-readouts")
    expect(readouts).to_contain_text("theory 17")
    before = picture.screenshot()
    cell.locator(".noUi-handle").first.press("ArrowRight")
    expect(readouts).to_contain_text("theory 16")
    assert picture.screenshot() != before
    cell.get_by_role("button", name="Skewed noise").click()
    expect(readouts).to_contain_text("theory 17")
    cell.get_by_role("button", name="Export").click()
    expect(cell.locator("code")).to_have_text("ck.widgets.cochran(noise='skewed')")
    with lab.page.expect_download() as download:
        cell.get_by_role("link", name="PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")

    output = lab.show_cell('ck.exercise("4.2")').locator(".jp-OutputArea")
    expect(output).to_contain_text("not attempted yet")
    for divisor, verdict in (("fit.n", "divided by n"), ("fit.df_resid", "correct.")):
        lab.replace_and_run(f'ck.exercise("4.2").check(lambda X, y: (fit := ck.ols(X, y, False)).rss / {divisor})')
        expect(output).to_contain_text(verdict)

    lab.page.evaluate(f"{NOTEBOOK}.context.save()")
    lab.stop_kernel()
    lab.open("04_cochran.ipynb")
    assert "fit.df_resid" in (lab.directory / "04_cochran.ipynb").read_text(encoding="utf-8")
    expect(lab.show_cell("ck.widgets.cochran(").locator(".jp-RenderedImage img")).to_be_visible()
    expect(lab.page.get_by_text("model not found")).to_have_count(0)
    lab.stop_kernel()


@pytest.mark.parametrize("path", list_notebooks(), ids=lambda path: path.name[:2])
def test_each_notebook_runs_offline_and_no_slide_overflows(lab, path):
    lab.open(path.name)
    lab.run_all()
    if 1 <= int(path.name[:2]) <= 14:
        assert [slide for slide in lab.measure_slides() if slide[1]] == []
        assert lab.page.locator("mjx-container").count() > 0
    assert lab.page.locator("mjx-merror, .jupyter-widgets-error-widget, [data-mime-type$='stderr']").count() == 0
    assert lab.page.locator(".ck-picture").count() > 0
    assert lab.page.external_requests == []
    lab.stop_kernel()


def test_slide_keys_work_after_a_click_in_a_widget(lab):
    lab.open("04_cochran.ipynb")
    lab.run_all()
    page, steps = lab.page, [index for index, _ in lab.start_deck()]
    for forward, back in (("ArrowRight", "ArrowLeft"), ("ArrowDown", "ArrowUp"), ("PageDown", "PageUp")):
        for key, step in ((forward, steps[1]), (forward, steps[2]), (back, steps[1]), (back, steps[0])):
            lab.press_slide_key(key, step)

    visible = page.locator(".jp-deck-mod-visible")
    step_index = 0
    while not visible.get_by_role("button", name="Skewed noise").count():
        lab.press_slide_key("ArrowRight", steps[step_index := step_index + 1])
    visible.locator(".noUi-handle").first.press("ArrowRight")
    expect(visible.locator(".ck-readouts")).to_contain_text("theory 16")
    for part in (visible.locator(".ck-picture"), visible.get_by_role("button", name="Skewed noise")):
        part.click()
        lab.press_slide_key("ArrowRight", steps[step_index + 1])
        lab.press_slide_key("ArrowLeft", steps[step_index])
    lab.run_command("deck:stop")
    lab.stop_kernel()
