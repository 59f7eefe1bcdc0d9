"""Screenshots: python -m tests.browser.look 04 DIRECTORY [pages] [slides]

Runs the notebook in JupyterLab, then writes its pages (folded parts open) and its slides, several to an image.
"""

import io
import itertools
import sys
from pathlib import Path

from PIL import Image

from coursekit._files import list_notebooks
from tests.browser.lab import NOTEBOOK, open_jupyterlab


def write_contact_sheets(screenshots, stem, column_count, row_count):
    for number, batch in enumerate(itertools.batched(screenshots, column_count * row_count, strict=False), start=1):
        images = [Image.open(io.BytesIO(screenshot)) for screenshot in batch]
        width, height = (max(sizes) + 8 for sizes in zip(*(picture.size for picture in images), strict=True))
        sheet = Image.new("RGB", (width * column_count, height * -(-len(batch) // column_count)), "grey")
        for i, picture in enumerate(images):
            sheet.paste(picture, (i % column_count * width, i // column_count * height))
        sheet.thumbnail((2000, 2000), Image.Resampling.LANCZOS)
        sheet.save(f"{stem}-{number}.png")
        print(f"{stem}-{number}.png")


def capture_pages(lab):
    page, scroller = lab.page, f"{NOTEBOOK}.content.outerNode"
    page.set_viewport_size({"width": 1100, "height": 1900})
    page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = 0")
    page.wait_for_timeout(1000)
    page.evaluate(f"{scroller}.scrollTop = 0")
    while True:
        page.wait_for_timeout(500)
        page.evaluate("document.querySelectorAll('.jp-Notebook details').forEach(fold => fold.open = true)")
        page.wait_for_timeout(500)
        for error in page.locator("mjx-merror").all_text_contents():
            print("MATH ERROR:", error)
        yield page.screenshot()
        last = page.evaluate(f"{NOTEBOOK}.content.widgets.at(-1).node.getBoundingClientRect().toJSON()")
        if last["height"] and last["bottom"] < 1880:
            break
        page.evaluate(f"{scroller}.scrollTop += 1700")
    page.evaluate("document.querySelectorAll('.jp-Notebook details').forEach(fold => fold.open = false)")
    page.set_viewport_size({"width": 1280, "height": 720})


def capture_slides(lab):
    for number, (text, overflow) in enumerate(lab.measure_slides(), start=1):
        if overflow:
            print(f"OVERFLOW by {overflow} px: slide {number}, {text!r}")
        yield lab.page.screenshot()


def main(number, directory, *requested):
    (path,) = (path for path in list_notebooks() if path.name.startswith(number))
    Path(directory).mkdir(parents=True, exist_ok=True)
    with open_jupyterlab() as lab:
        lab.open(path.name)
        lab.run_all()
        if "slides" in requested or (not requested and 1 <= int(number) <= 14):
            write_contact_sheets(capture_slides(lab), Path(directory, f"{number}-slides"), 3, 4)
        if "pages" in requested or not requested:
            write_contact_sheets(itertools.islice(capture_pages(lab), 30), Path(directory, f"{number}-pages"), 2, 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
