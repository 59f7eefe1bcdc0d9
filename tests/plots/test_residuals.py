import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from matplotlib.colors import to_hex
from scipy import stats

import coursekit as ck
from coursekit.cli.notebooks import execute_notebook
from coursekit.plots.diagnostic_data import build_outcome_plot
from tests.r_values import assert_close, load_reference


@pytest.fixture
def axes():
    figure, axes = plt.subplots(1, 4)
    yield axes
    plt.close(figure)


def test_diagnostic_plots_match_r(ads, axes):
    r = load_reference("advertising")["full"]
    ck.plots.diagnostics(ck.ols("Sales ~ TV + Radio + Newspaper", ads), axes)
    fitted, qq, scale, leverage = (ax.lines[0].get_xydata() for ax in axes)
    assert_close(fitted[:5].T, [r["fitted_first5"], ads.Sales[:5] - r["fitted_first5"]])
    assert_close(qq.T, [stats.norm.ppf((np.arange(200) + 0.5) / 200), np.sort(leverage[:, 1])])
    assert_close(scale[:5, 1] ** 2, np.abs(r["rstandard_first5"]))
    assert_close(leverage[:5].T, [r["hat_first5"], r["rstandard_first5"]])


def test_row_label_is_plain_text_and_leverage_1_is_allowed(axes):
    data = ck.load("anscombe").query("dataset == 'IV'").rename(index="${}_$".format)
    ck.plots.diagnostics(ck.ols("y ~ x", data), axes)
    axes[0].figure.canvas.draw()
    assert axes[3].texts[0].get_text().startswith("row $")


def test_local_means_do_not_depend_on_the_order_of_tied_rows():
    flights = ck.load("challenger")
    trends = [build_outcome_plot(ck.logistic("failure ~ temperature", rows)).trend for rows in (flights, flights[::-1])]
    assert_close(*trends)
    assert trends[0][1][-1] > trends[0][1][0]


def test_first_and_second_figures_of_a_kernel_are_displayed(tmp_path):
    sources = [
        "import coursekit as ck; fit = ck.ols('Sales ~ TV', ck.load('advertising')); ck.plots.qq(fit)",
        "ck.plots.diagnostics(fit)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    execute_notebook(notebook, tmp_path / "plots.ipynb")
    assert nbformat.writes(notebook).count('"image/png"') == 2


def test_text_is_dark_on_white_under_a_dark_style(ads):
    with plt.style.context("dark_background"):
        ax = ck.plots.residuals_vs_leverage(ck.ols("Sales ~ TV", ads))
        ax.figure.canvas.draw()
    texts = [ax.xaxis.label, *ax.get_xticklabels(), *ax.texts]
    assert {to_hex(text.get_color()) for text in texts} == {"#000000"}
    assert to_hex(ax.figure.get_facecolor()) == to_hex(ax.get_facecolor()) == "#ffffff"


def test_selected_fit_has_the_diagnostics_of_its_least_squares_fit(ads, axes):
    ck.plots.diagnostics(ck.backward("Sales ~ TV + Radio + Newspaper", ads).fit, axes)
    assert_close(axes[3].lines[0].get_xdata(), ck.ols("Sales ~ TV + Radio", ads).leverage)
