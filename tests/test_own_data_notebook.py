"""Notebook 15 is a template, so it must also run with another file, model and options."""

import matplotlib as mpl
import nbformat
import numpy as np
import pandas as pd
import pytest

from coursekit._files import list_notebooks


@pytest.mark.parametrize(
    ("formula", "model", "options"),
    [
        ("y ~ x + g", "ck.ols", {"covariance": "HC3", "missing": "drop"}),
        ("y ~ x", "ck.ols", {"missing": "drop"}),
        ("outcome ~ x + g", "ck.logistic", {"link": "probit", "missing": "drop"}),
        ("outcome ~ x", "ck.logistic", {"missing": "drop"}),
    ],
)
@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_template_runs_and_shows_small_coefficients(tmp_path, formula, model, options):
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 200))
    data = pd.DataFrame({"x": 1e5 * x, "g": ["a", "b"] * 100, "y": x + noise, "outcome": 1 * (x > noise)})
    data.assign(x=data.x.mask(data.index == 3)).to_csv(tmp_path / "own.csv", index=False)
    settings = f"path, formula, model, options = {str(tmp_path / 'own.csv')!r}, {formula!r}, {model}, {options}"
    namespace = {}
    with pd.option_context("display.float_format", None), mpl.rc_context():
        for cell in nbformat.read(list_notebooks()[15], 4).cells:
            if cell.cell_type == "code":
                code = settings if cell.source.startswith("path = ") else cell.source
                exec("\n".join(line for line in code.splitlines() if not line.startswith("%")), namespace)
        fit = namespace["fit"]
        shown = repr(fit.confint().loc[["x"]]).split()[-2:]
    np.testing.assert_allclose(np.array(shown, float), fit.confint().loc["x"], rtol=1e-4)
    np.testing.assert_allclose(fit.coef, namespace["peer"].params, rtol=1e-6)
    namespace["scratch"].cleanup()
