import os
import re

# The test processes and their kernels already use every core. NumPy reads this when it is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import coursekit as ck

matplotlib.use("agg")
os.environ["TQDM_DISABLE"] = "1"  # nbval's kernels inherit it: a bar shows only on a slow machine


@pytest.fixture(autouse=True)
def _add_doctest_names(doctest_namespace):
    doctest_namespace.update(ck=ck, np=np, pd=pd)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


@pytest.fixture
def ads():
    return ck.load("advertising")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI a skip fails, unless it is for shared/ or the git history, which a fork may lack, or for Windows."""
    report = yield
    if (
        report.skipped
        and os.environ.get("CI")
        and not re.search("shared/ is absent|history is absent|POSIX only", str(report.longrepr))
    ):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report
