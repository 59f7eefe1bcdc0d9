import numpy as np
import pytest

import coursekit as ck

PROPORTION_TOLERANCE = 4 * np.sqrt(0.25 / 2000)
SCENES = {
    "playground": {
        "A small sample": lambda r: r["sd"] == pytest.approx(1.5 / np.sqrt(30), rel=0.3),
        "Four times the rows": lambda r: r["sd"] == pytest.approx(1.5 / np.sqrt(120), rel=0.2),
        "Skewed noise": lambda r: abs(r["low"] - 0.5) < PROPORTION_TOLERANCE,
        "One point decides": lambda r: r["low"] > 0.5 + PROPORTION_TOLERANCE,
    }
}


@pytest.mark.parametrize("design", ["grid", "correlated", "leverage"])
@pytest.mark.parametrize("noise", ["gaussian", "uniform"])
def test_slope_mean_and_sd_match_theory(design, noise):
    numbers = ck.widgets.playground(k=4, design=design, noise=noise).numbers
    X = ck.Experiment(30, 4, design=design).X
    sd = 1.5 * np.sqrt(np.linalg.inv(X.T @ X)[1, 1])
    assert numbers["theory_sd"] == pytest.approx(sd)
    assert numbers["mean"] == pytest.approx(2, abs=4 * sd / np.sqrt(2000))
    assert numbers["sd"] == pytest.approx(sd, rel=4 / np.sqrt(2 * 2000))
