"""Start-up time and memory, each in a fresh kernel or process."""

import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import psutil
from jupyter_client.manager import start_new_kernel

from benchmarks.timing import print_heading, print_row, time_call
from coursekit._files import list_notebooks

PEER_STARTUP_CODE = "import pandas, matplotlib.pyplot as plt, statsmodels.api, ipywidgets; plt.plot([0, 1]); plt.show()"
# Not getrusage, whose peak is inherited from the parent process.
MEASUREMENT_SCRIPT = """
import time, pandas as pd, coursekit as ck
{before}
start = time.perf_counter()
{job}
print(time.perf_counter() - start, int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) * 1024 / 1e6)
"""


@contextmanager
def start_kernel():
    """A function that runs code in a new kernel as JupyterLab does, and returns the kernel's megabytes."""
    with tempfile.TemporaryDirectory() as directory:
        manager, client = start_new_kernel(cwd=directory, stderr=subprocess.DEVNULL)

        def run(code, cell="cell"):
            client.session.metadata["cellId"] = cell
            reply = client.execute_interactive(code, store_history=True, output_hook=lambda _: None, timeout=600)[
                "content"
            ]
            assert reply["status"] == "ok", reply
            return psutil.Process(manager.provisioner.pid).memory_info().rss / 1e6

        yield run
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def time_first_figure(code):
    with start_kernel() as run:
        return time_call(lambda: run(code))


def measure_time_and_memory(job, before=""):
    output = subprocess.run(
        [sys.executable, "-c", MEASUREMENT_SCRIPT.format(job=job, before=before)], capture_output=True, check=True
    ).stdout
    return "{:.2f} s, {:,.0f} MB".format(*map(float, output.split()[-2:]))


def main():
    print_heading("A new kernel to its first picture")
    ours = "import coursekit as ck; ck.widgets.playground()"
    times = [(time_first_figure(ours), time_first_figure(PEER_STARTUP_CODE)) for _ in range(5)]
    print_row(
        "playground, against pandas, pyplot, statsmodels and ipywidgets",
        *map(statistics.median, zip(*times, strict=True)),
        1,
    )

    print("\n| Notebook | Run All | Kernel's memory (target: under 400 MB) |\n|---|--:|--:|")
    for path in list_notebooks():
        cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
        with start_kernel() as run:
            time = sum(time_call(lambda cell=cell: run(cell.source, cell.id)) for cell in cells)
            print(f"| {path.stem} | {time:.0f} s | {run('pass'):.0f} MB |", flush=True)

    with start_kernel() as run:
        run("import coursekit as ck; demo = ck.widgets.cochran()", "first")
        moves = "for i in range({}): demo.controls['n'].value = 10 + i % 90"
        print(f"\n1,000 slider moves: {run(moves.format(100)):.0f} MB before, {run(moves.format(1000)):.0f} MB after.")
        sizes = [run("ck.widgets.cochran()") for _ in range(110)]
        print(f"100 re-runs of a widget's cell: {sizes[9]:.0f} MB before, {sizes[-1]:.0f} MB after.")

    if sys.platform != "linux":
        return  # the peak is read from /proc
    wide = measure_time_and_memory("ck.augmented(X, y)", "X, y = ck.FactorModel(200, 20_000).sample()")
    print(f"Augmented model with cross-validation, 200 × 20,000: {wide} at the peak.")
    print("\n| read_table, French CSV of 6 columns | Time, peak memory | pandas, told the format |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as directory:
        for n in (100_000, 1_000_000):
            rng, path = np.random.default_rng(0), str(Path(directory, "ventes.csv"))
            table = pd.DataFrame(rng.normal(0, 1000, (n, 5)).round(2), columns=list("abcdé")).assign(
                région=rng.choice(["Nord", "Île"], n)
            )
            table.to_csv(path, sep=";", decimal=",", index=False, encoding="cp1252")
            jobs = f"ck.read_table({path!r})", f"pd.read_csv({path!r}, sep=';', decimal=',', encoding='cp1252')"
            print(f"| {n:,} rows |", *(f"{measure_time_and_memory(job)} |" for job in jobs))
