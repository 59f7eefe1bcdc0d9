"""From a key press on each widget's main slider to new pixels, in JupyterLab at twice the pixel density."""

import statistics
import sys

import nbformat

import coursekit as ck
from benchmarks.timing import print_heading, print_row
from coursekit.cli.notebooks import NOTEBOOK_METADATA
from tests.browser.lab import open_jupyterlab

KEY_PRESS_COUNT = 24

# The usual way to write a demo: two panels, in a picture with as many pixels as ours.
BASELINE = """
import matplotlib.pyplot as plt, numpy as np
from ipywidgets import interact

@interact(n=(20, 200))
def demo(n=50):
    rng = np.random.default_rng(0)
    x = np.linspace(-2, 2, n)
    Y = 1 + 2 * x + rng.normal(size=(1000, n))
    slopes, intercepts = np.polyfit(x, Y.T, 1)
    figure, (left, right) = plt.subplots(1, 2, figsize=(9.6, 3.9), dpi=150)
    left.scatter(x, Y[0], label="sample")
    left.plot(x, intercepts[0] + slopes[0] * x, color="C1", label="fit")
    left.set(xlabel="x", ylabel="y", title="One sample")
    right.hist(slopes, 40, density=True, label="simulated")
    t = np.linspace(1.5, 2.5, 200)
    right.plot(t, np.exp(-(x @ x) * (t - 2) ** 2 / 2) * np.sqrt(x @ x / (2 * np.pi)), label="theory")
    right.set(xlabel="slope", ylabel="density", title="Many samples")
    left.legend(), right.legend()
    plt.show()
"""

# Note the time of each input and, once it is decoded and its frame has begun, of each new picture.
OBSERVE_FRAMES = """cell => {
    window.frameTimes = []
    for (const type of ['keydown', 'mousemove'])
        cell.addEventListener(type, event => window.input = event.timeStamp, true)
    let last = cell.querySelector('.jp-OutputArea img').src
    window.watcher?.disconnect()
    window.watcher = new MutationObserver(() => {
        const image = cell.querySelector('.jp-OutputArea img')
        if (!image || image.src === last) return
        last = image.src
        image.decode().then(() => requestAnimationFrame(() => window.frameTimes.push(performance.now())), () => {})
    })
    window.watcher.observe(cell, {subtree: true, childList: true, attributes: true, attributeFilter: ['src']})
}"""


def open_widget(lab, code):
    lab.replace_and_run(code)
    cell = lab.show_cell(code)
    cell.locator(".jp-OutputArea img").wait_for()
    lab.page.wait_for_timeout(500)
    cell.evaluate(OBSERVE_FRAMES)
    return cell


def time_slider_step(lab, code):
    """The median over presses that sweep the slider from its default, turning back at each end."""
    page, handle = lab.page, open_widget(lab, code).locator(".noUi-handle").first
    handle.focus()
    key, times = "ArrowRight", []
    for count in range(KEY_PRESS_COUNT):
        low, now, high = handle.evaluate("h => [h.ariaValueMin, h.ariaValueNow, h.ariaValueMax]")
        key = "ArrowLeft" if now == high else "ArrowRight" if now == low else key
        page.evaluate("window.frameTimes = []")
        page.keyboard.press(key)
        page.wait_for_function("window.frameTimes.length", polling=100, timeout=20_000)
        times += [page.evaluate("window.frameTimes[0] - window.input") / 1000] * (count >= 2)
        page.wait_for_timeout(60)
    return statistics.median(times)


def time_last_drag_frame(lab):
    """How long after the end of a two-second drag its last frame shows. That frame must show the final value."""
    page, cell = lab.page, open_widget(lab, "ck.widgets.cochran(n=100)")
    track = cell.locator(".noUi-base").nth(1).bounding_box()
    cell.locator(".noUi-handle").nth(1).hover()
    page.mouse.down()
    start = page.evaluate("performance.now()")
    while (elapsed := page.evaluate("performance.now()") - start) < 2000:
        page.mouse.move(track["x"] + track["width"] * abs(elapsed / 400 % 2 - 1), track["y"])
    page.mouse.move(track["x"] + track["width"] / 2, track["y"])
    page.mouse.up()
    page.wait_for_timeout(1500)
    n = int(cell.locator(".widget-readout").nth(1).inner_text())
    assert f"(theory {n - 3})" in cell.locator(".ck-readouts").inner_text()
    return page.evaluate("window.frameTimes.at(-1) - window.input") / 1000


def main(*names):
    print_heading("Slider to new pixels, against interact with pyplot")
    with open_jupyterlab(width=1280, height=900, pixel_ratio=2) as lab:
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell("import coursekit as ck")], metadata=NOTEBOOK_METADATA
        )
        nbformat.write(notebook, lab.directory / "benchmark.ipynb")
        lab.open("benchmark.ipynb")
        lab.run_all()
        before = time_slider_step(lab, BASELINE)
        times = {
            name: time_slider_step(lab, f"ck.widgets.{name}()")
            for name in names or ck.widgets.catalog()
            if name != "explore"
        }
        baseline = (before + time_slider_step(lab, BASELINE)) / 2
        for name in sorted(times, key=times.get):
            print_row(name, times[name], baseline, 2)
        print_row(f"Median of {len(times)} widgets", statistics.median(times.values()), baseline, 3)
        print_row(
            "Last frame after a two-second drag",
            statistics.median(time_last_drag_frame(lab) for _ in range(3)),
            baseline,
            1,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
