"""A student's term: answers in two notebooks survive a restart, an update, and a deletion with its restore."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import NOTEBOOK, TIMEOUT_MS, TOKEN, Lab, open_page, run_server
from tests.cli.editing import edit_cells, find_cell, read_sources

ROOT = Path(__file__).parents[2]
FIRST, SECOND = "00_start_here.ipynb", "15_your_own_data.ipynb"
ANSWERS = {
    FIRST: ("0.1", 'import coursekit as ck\nck.exercise("0.1").check(14.02)', "0.1: correct."),
    SECOND: ("15.2", 'import coursekit as ck\nck.exercise("15.2").check("a")', "15.2: not yet."),
}

expect.set_options(timeout=TIMEOUT_MS / 4)


@contextmanager
def start_course(page, release):
    """Run the README's command in `release`, whose own package and notebooks are then the ones imported."""
    with run_server("start", "--expose-app-in-browser", cwd=release) as (url, process):
        yield Lab(page, url, release / "my-course", process)
        page.goto("about:blank")


def save_and_close(lab):
    lab.page.evaluate(f"{NOTEBOOK}.context.save()")
    lab.stop_kernel()
    lab.page.evaluate(f"{NOTEBOOK}.close()")


def assert_progress(lab):
    output = lab.show_cell("ck.progress()").locator(".jp-OutputArea")
    lab.run_all()
    lab.show_cell("ck.progress()")
    expect(output).to_contain_text("passed, 1 attempted")
    expect(output.get_by_title("passed")).to_have_text(["✓ 0.1"])
    expect(output.get_by_title("attempted")).to_have_text(["✗ 15.2"])
    return output


def test_answers_and_verdicts_survive_a_restart_an_update_and_a_restore(tmp_path):
    for name in ("coursekit", "notebooks", "data"):
        shutil.copytree(ROOT / name, tmp_path / name)
    with open_page() as page:
        with start_course(page, tmp_path) as lab:
            for name, (id, answer, verdict) in ANSWERS.items():
                lab.open(name)
                output = lab.show_cell(f'ck.exercise("{id}").check').locator(".jp-OutputArea")
                lab.replace_and_run(answer)
                expect(output).to_contain_text(verdict)
                save_and_close(lab)

        for name in ANSWERS:
            with edit_cells(tmp_path / "notebooks" / name) as cells:
                cells[0].source += "\n\nA correction."
                cells.insert(4, cells.pop(cells.index(find_cell(cells, f'("{ANSWERS[name][0]}").check'))))

        with start_course(page, tmp_path) as lab:
            page.goto(f"{lab.url}/?token={TOKEN}")
            expect(page.locator(".jp-MarkdownViewer")).to_contain_text(
                f"{FIRST}: 1 cell changed, under “0. Start here”."
            )
            lab.open(FIRST)
            expect(page.get_by_text("A correction.")).to_be_visible()
            assert_progress(lab).get_by_title("attempted").click()
            expect(page.get_by_text("Exercise 15.2 · One sentence.").last).to_be_in_viewport()

            lab.open(FIRST)
            for text in ("ads.head()", "ck.progress()"):
                lab.show_cell(text)
                lab.run_command("notebook:delete-cell")
            page.evaluate(f"{NOTEBOOK}.context.save()")
            assert "ck.progress()" not in read_sources(lab.directory / FIRST)
            command = [sys.executable, "-m", "coursekit", "restore", "0"]
            options = {"cwd": tmp_path, "env": os.environ | lab.process.environ(), "capture_output": True}
            assert b"is open in JupyterLab" in subprocess.run(command, **options).stderr
            save_and_close(lab)
            subprocess.run(command, check=True, **options)

            for name, (id, answer, verdict) in reversed(ANSWERS.items()):
                lab.open(name)
                expect(lab.show_cell(f'ck.exercise("{id}").check').locator(".jp-OutputArea")).to_contain_text(verdict)
                expected = read_sources(tmp_path / "notebooks" / name)
                assert read_sources(lab.directory / name) == [*expected[:4], answer, *expected[5:]]
            assert_progress(lab)
